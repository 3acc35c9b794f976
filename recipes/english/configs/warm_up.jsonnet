// With no model to start from: a short run on gold data, which shows what can be pruned.
(import '../../../training_config/joint_small.jsonnet') + (import 'english.libsonnet') + {
  encoder:: 'sentence-transformers/all-MiniLM-L12-v2',
  encoder_rate:: 3e-4,
  data_loader+: { batch_sampler+: { max_pieces: 1024 } },
  model+: { network+: { encoder_layers: 6 } },
  trainer+: { num_epochs: 1 },
}
