// He et al. (2017) on CoNLL-2012, with the paper's settings. It used 100-d lower-cased GloVe.
(import 'common.libsonnet') {
  format:: 'conll2012',
  data_loader+: { batch_sampler+: { max_predicates: 80 } },
  model+: {
    type: 'deep_bilstm_srl',
    predicate_dim: 100,
    num_layers: 8,
    hidden_size: 300,
    finder_num_layers: 2,
    finder_hidden_size: 100,
    dropout: 0.1,
    // The paper's figures are decoded with the BIO constraint alone.
    constraints: { unique_core: 'off', continuation: 'off', predicate: 'off' },
  },
  trainer+: {
    num_epochs: 500,
    grad_norm: 1.0,
    optimizer: { type: 'adadelta', rho: 0.95, eps: 1e-6 },
  },
}
