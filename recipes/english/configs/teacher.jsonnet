// The teacher, on the gold data and PropBank's examples of the rolesets that are rare there.
(import '../../../training_config/joint.jsonnet') + (import 'english.libsonnet') + {
  trainer+: { num_epochs: 4 },
}
