// Zhao et al. (2016) on Chinese FrameNet, with the paper's network and optimiser.
// The paper used LTP's trees and 100-d vectors, and gives no batch size or weight penalty.
(import 'common.libsonnet') {
  local config = self,
  lexicon:: std.extVar('SRL_LEXICON_PATH'),
  format:: 'cfn',
  reader+: { parser: 'zh_core_web_sm' },
  words:: { mode: 'frozen' },
  vocabulary+: { lexicon: config.lexicon },
  data_loader+: { batch_sampler+: { max_predicates: 32 } },
  model+: {
    type: 'frame_identifier',
    depth: 3,
    paths_per_depth: 30,
    encoder: 'tanh',
    hidden_sizes: [100, 60],
  },
  trainer+: {
    num_epochs: 100,
    validation_metric: '+accuracy',
    optimizer: { type: 'sgd', lr: 0.005, weight_decay: 0.001 },
  },
}
