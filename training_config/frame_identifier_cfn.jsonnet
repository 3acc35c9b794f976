// Chinese FrameNet, with the settings that measured best.
(import 'frame_identifier_paper.jsonnet') {
  model+: {
    encoder: 'convolution',
    hidden_sizes: [400],
    dropout: 0.5,
    target_vector: true,
    context_slots: true,
    priors: true,
  },
  trainer+: {
    num_epochs: 12,
    optimizer: { type: 'adamw', lr: 2e-3, weight_decay: 0.01 },
    learning_rate_scheduler: { type: 'slanted_triangular' },
  },
}
