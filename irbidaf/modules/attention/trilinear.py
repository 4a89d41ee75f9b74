"""BiDAF's similarity."""

import torch
from allennlp.modules.matrix_attention import MatrixAttention
from torch import Tensor, nn


@MatrixAttention.register("trilinear")
class TrilinearSimilarity(MatrixAttention):
    """`s_ij = w . [x_i; y_j; x_i * y_j]` (Seo et al., 2017), as one matrix product.

    The stock `linear` similarity can say the same, but adds a bias that no softmax can see.
    """

    def __init__(self, tensor_1_dim: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(3, tensor_1_dim) * tensor_1_dim**-0.5)

    def forward(self, matrix_1: Tensor, matrix_2: Tensor) -> Tensor:
        for_first, for_second, for_product = self.weight[0], self.weight[1], self.weight[2]
        # The second matrix is the question, so all the element-wise work goes to the short side.
        scores = matrix_1 @ (matrix_2 * for_product + for_first).transpose(1, 2)
        return scores + (matrix_2 * for_second).sum(-1).unsqueeze(1)
