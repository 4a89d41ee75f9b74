// `fast` for any language, or several at once.
local embedders = import 'lib/embedders.libsonnet';

// The table has 250,000 pieces, so half its width saves 190 MB in every checkpoint.
local pieces = embedders.word_pieces('sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2', size=192);

(import 'fast.jsonnet') + {
  embedding:: pieces {
    tokenizer+: { syllables: true },
    // A piece's neighbours are mostly its translations, so other languages learn from it too.
    embedders+: { tokens+: { swap_rate: 0.5 } },
  },
  // A text has more syllables than words, so each length is above that of `fast`.
  reading+:: { window_size: 512, window_overlap: 128 },
  model+: { scoring: 'mlqa', span_decoder+: { max_answer_length: 64 } },
  data_loader+: if !self.can_crop then {} else {
    crops: [{ width: 80, until: 0.8 }, { width: 256, until: 1 }],
  },
}
