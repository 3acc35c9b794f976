// The joint model for Chinese FrameNet: frames and frame elements.
(import 'joint_framenet.jsonnet') {
  format:: 'cfn',
  encoder:: 'google-bert/bert-base-chinese',
  data_loader+: { batch_sampler+: { max_pieces: 320 } },
  model+: { network+: { spans: false, num_layers: 2 } },
  trainer+: { validation_metric: '+ccl-total' },
}
