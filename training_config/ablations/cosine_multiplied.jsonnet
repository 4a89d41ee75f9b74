// Dhoot and Gupta, section 3.1.1: the cosine scales the word vector, and is not appended.
(import '../ir_bidaf.jsonnet') + {
  model+: { word_matching: { type: 'multiplied_cosine' } },
}
