INPUTS = ["passage_vectors", "passage_features", "question_vectors", "question_features"]
