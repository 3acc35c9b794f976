// He et al. (2017) on CoNLL-2005, with the paper's settings.
(import 'deep_bilstm.jsonnet') {
  format:: 'conll2005',
}
