// The small deep BiLSTM on the spans of Chinese Universal Propositions.
(import 'deep_bilstm_small.jsonnet') {
  reader:: { type: 'conllu_srl' },
  data_loader+: { batch_sampler+: { max_predicates: 32 } },
}
