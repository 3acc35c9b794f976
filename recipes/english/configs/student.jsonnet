// The student learns from the teacher's labels, with the gold data mixed in.
(import '../../../training_config/joint_small.jsonnet') +
(import 'english.libsonnet') +
(import '../../common/continued.libsonnet') + {
  encoder_rate:: 3.5e-4,
  head_rate:: 1.5e-3,
  data_loader+: { batch_sampler+: { max_pieces: 1024 } },
  // There is too much data to memorise, and drawing dropout masks is slow on a CPU.
  model+: { dropout: 0, encoder_dropout: 0, piece_dropout: 0.02 },
  trainer+: { num_epochs: 4, learning_rate_scheduler+: { cut_frac: 0.02 } },
}
