// What the three stages of the bundled English model share.
(import '../../training_config/joint_small.jsonnet') {
  format:: 'srl_jsonl',
  lexicon:: std.extVar('SRL_LEXICON_PATH'),
  vocabulary+: { language: 'en' },
  data_loader+: { batch_sampler+: { max_pieces: 1024 } },
  // There is too much data to memorise, and drawing dropout masks is slow on a CPU.
  model+: { dropout: 0, encoder_dropout: 0, piece_dropout: 0.02 },
  trainer+: { cuda_device: -1, callbacks: [] },
}
