// FrameNet 1.7, with the settings that measured best.
(import 'frame_identifier_cfn.jsonnet') {
  format:: 'framenet',
  reader+: { parser: 'en_core_web_sm' },
  data_loader+: { batch_sampler+: { max_predicates: 64 } },
  model+: { dropout: 0.3, candidates: true },
  trainer+: { num_epochs: 8 },
}
