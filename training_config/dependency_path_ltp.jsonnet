// LTP 3.4's sizes and optimiser, on CoNLL-2009 columns, which LTP's training files have too.
(import 'common.libsonnet') {
  format:: 'conll2009',
  words:: { mode: 'joined', embedding_dim: 100 },
  // Scores then include the mistakes of the lemmatiser that raw text gets.
  validation_dataset_reader+: { lemmas: false },
  data_loader+: { batch_sampler+: { max_predicates: 8 } },
  model+: {
    type: 'dependency_path_srl',
    pos_dim: 12,
    relation_dim: 50,
    position_dim: 5,
    word_dim: 100,
    context_size: 50,
    finder_size: 50,
    path_size: 50,
    hidden_size: 100,
  },
  trainer+: {
    num_epochs: 30,
    patience: 5,
    grad_norm: 5.0,
    optimizer: { type: 'sgd', lr: 0.1 },
    learning_rate_scheduler: { type: 'inverse_time', decay: 0.08 },
  },
}
