// The first stage, on most of the exemplars. The model that it starts from brings the encoder.
(import '../../../training_config/joint_framenet.jsonnet') {
  local archive = std.extVar('SRL_ARCHIVE_PATH'),

  format:: 'srl_jsonl',
  encoder_rate:: 3e-4,
  head_rate:: 2e-3,
  frozen:: ['transformer\\.embeddings\\.'],
  vocabulary+: { language: 'en', sense_counts: '' },
  data_loader+: { batch_sampler+: { max_pieces: 1024 } },
  model+: {
    network: { archive: archive, frames: true },
    initializer: { archive: archive },
    // There is too much data to memorise, and drawing dropout masks is slow on a CPU.
    dropout: 0,
    encoder_dropout: 0,
    piece_dropout: 0.02,
  },
  // Calibration is a stage of its own.
  trainer+: { num_epochs: 1, callbacks: [], learning_rate_scheduler+: { cut_frac: 0.03 } },
}
