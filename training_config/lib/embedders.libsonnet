// An embedding is a tokenizer, token indexers and token embedders that belong together.
// `embedders.fasttext_crawl + embedders.characters()` gives a model both.
// Pretrained weights are frozen, unless the function is given `trainable=true`.
local part(name, indexer, embedder) = {
  // A part that is added to an embedding reads that embedding's words.
  tokenizer:
    if 'tokenizer' in super then super.tokenizer
    else { type: 'spacy', language: 'blank:en', pos_tags: false },
  indexers+: { [name]: indexer },
  embedders+: { [name]: embedder },
};
// A key that a config did not have would stop its unfinished runs from being recovered.
local training(trainable) = if trainable then { trainable: true } else {};
local fasttext = 'https://dl.fbaipublicfiles.com/fasttext/vectors-english/';
local elmo = 'https://allennlp.s3.amazonaws.com/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway';

{
  // `source` is a fastText or GloVe file (a path or a URL), or a spaCy model (a name or a folder).
  word_vectors(source, size=300, lowercase=false, trainable=false):: part(
    'tokens',
    { type: 'single_id', lowercase_tokens: lowercase },
    { type: 'word_vectors', pretrained_file: source, embedding_dim: size } + training(trainable),
  ),
  fasttext_crawl:: self.word_vectors(fasttext + 'crawl-300d-2M.vec.zip'),
  fasttext_wiki_cased:: self.word_vectors(fasttext + 'wiki-news-300d-1M.vec.zip'),
  fasttext_wiki_uncased:: self.word_vectors(
    'https://dl.fbaipublicfiles.com/fasttext/vectors-wiki/wiki.en.vec', lowercase=true
  ),
  glove_uncased:: self.word_vectors(
    '(https://nlp.stanford.edu/data/glove.6B.zip)#glove.6B.300d.txt', lowercase=true
  ),

  // `model` is a Hugging Face model (a name or a folder).
  word_pieces(model='sentence-transformers/all-MiniLM-L6-v2', size=384, trainable=false):: part(
    'tokens',
    { type: 'word_pieces' },
    { type: 'word_pieces', pretrained_file: model, embedding_dim: size } + training(trainable),
  ) + { tokenizer: { type: 'unicode_words' } },

  characters(size=16, filters=100, width=5):: part(
    'characters',
    {
      type: 'characters',
      // The CNN gives zeros for a word shorter than its filter, so boundary marks fill every word out.
      character_tokenizer: {
        byte_encoding: 'utf-8',
        start_tokens: std.repeat([259], std.floor(width / 2)),
        end_tokens: std.repeat([260], std.floor(width / 2)),
      },
      min_padding_length: width,
    },
    {
      type: 'character_encoding',
      embedding: { num_embeddings: 262, embedding_dim: size },
      encoder: { type: 'cnn', embedding_dim: size, num_filters: filters, ngram_filter_sizes: [width] },
    },
  ),

  elmo(options=elmo + '_options.json', weights=elmo + '_weights.hdf5'):: part(
    'elmo',
    { type: 'elmo_characters' },
    { type: 'stateless_elmo', options_file: options, weight_file: weights, dropout: 0 },
  ),

  transformer(model='sentence-transformers/all-MiniLM-L6-v2', max_length=512, trainable=false):: part(
    'transformer',
    { type: 'pretrained_transformer_mismatched', model_name: model, max_length: max_length },
    {
      type: 'pretrained_transformer_mismatched',
      model_name: model,
      max_length: max_length,
      train_parameters: trainable,
    },
  ),
}
