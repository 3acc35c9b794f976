// The teacher goes on with all the labelled sentences, and their variants.
(import 'first_teacher.jsonnet') + (import '../../common/continued.libsonnet') + {
  encoder_rate:: 7e-5,
  head_rate:: 1.2e-3,
  trainer+: { num_epochs: 1 },
}
