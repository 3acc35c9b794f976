// The teacher's first stage, which learns predicates, senses and roles.
(import '../../../training_config/joint.jsonnet') + (import 'english.libsonnet') + {
  encoder_rate:: 1.2e-4,
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-1]\\.'],
  data_loader+: { batch_sampler+: { max_pieces: 1024 } },
  model+: {
    network+: { spans: true, num_layers: 1 },
    // Drawing dropout masks is slow on a CPU.
    dropout: 0,
    encoder_dropout: 0,
    piece_dropout: 0.02,
  },
  trainer+: { num_epochs: 1, learning_rate_scheduler+: { cut_frac: 0.05 } },
}
