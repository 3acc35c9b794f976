// Stage 1: a short run on gold data, which shows the feed-forward units that can be pruned.
(import 'student.libsonnet') {
  encoder:: 'sentence-transformers/all-MiniLM-L12-v2',
  encoder_rate:: 3e-4,
  model+: { network+: { encoder_layers: 6 } },
  dataset_reader+: { max_instances: 6000 },
  trainer+: { num_epochs: 1 },
}
