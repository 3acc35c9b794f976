// English, on the corpus's own trees: LTP's design, wider, with dropout and a faster optimiser.
(import 'dependency_path_ltp.jsonnet') {
  words+: { embedding_dim: 50, word_dropout: 0.15 },
  data_loader+: { batch_sampler+: { max_predicates: 96 } },
  model+: {
    pos_dim: 32,
    position_dim: 0,
    word_dim: 160,
    context_size: 128,
    context_layers: 2,
    path_size: 64,
    hidden_size: 200,
    pair_features: true,
    dropout: 0.2,
  },
  trainer+: {
    num_epochs: 12,
    patience: null,
    optimizer: { type: 'adamw', lr: 4e-3, betas: [0.9, 0.98], weight_decay: 0.05 },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.05 },
  },
}
