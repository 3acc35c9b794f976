// A smaller network and a faster optimiser, for a laptop. It decodes with the default constraints.
(import 'deep_bilstm.jsonnet') {
  words:: { word_dropout: 0.1 },
  data_loader+: { batch_sampler+: { max_predicates: 64 } },
  model+: {
    num_layers: 4,
    hidden_size: 192,
    dropout: 0.15,
    embedding_dropout: 0.15,
    constraints: {},
  },
  trainer+: {
    num_epochs: 14,
    optimizer: { type: 'adamw', lr: 3e-3, betas: [0.9, 0.98], weight_decay: 0.05 },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.05 },
  },
}
