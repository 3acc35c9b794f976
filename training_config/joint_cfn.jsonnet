// The joint model for Chinese FrameNet: frames and frame elements.
(import 'joint_framenet.jsonnet') {
  format:: 'cfn',
  encoder:: 'google-bert/bert-base-chinese',
  data_loader+: { batch_sampler+: { max_pieces: 320 } },
  trainer+: { validation_metric: '+ccl-total' },
}
