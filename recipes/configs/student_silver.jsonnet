// Stage 2: the pruned model learns from the teacher's labels, with the gold data mixed in.
(import 'student.libsonnet') {
  local archive = std.extVar('SRL_ARCHIVE_PATH'),

  encoder_rate:: 3.5e-4,
  head_rate:: 1.5e-3,
  vocabulary+: { archive: archive },
  model+: { network:: null, initializer: { archive: archive } },
  trainer+: {
    num_epochs: 4,
    learning_rate_scheduler+: { cut_frac: 0.02 },
    checkpointer+: { save_every_num_seconds: 900 },
  },
}
