"""The encoder and decoder that both networks share."""

from typing import TypeVar

import timm
from torch import Tensor, nn
from torch.nn import functional

from tonguescope.errors import TonguescopeError
from tonguescope.language import Text

Level = TypeVar("Level")

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"


def as_input(image: Tensor) -> Tensor:
    """From uint8 pictures, n × height × width × 3, to about ImageNet's range."""
    return ((image.float() - 115) / 58).permute(0, 3, 1, 2)


def conv_block(inputs: int, outputs: int, kernel: int = 1, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2 * dilation, dilation=dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def subpixel_head(inputs: int, maps: int) -> nn.Sequential:
    """Maps at twice the features' size, which start out empty."""
    project = nn.Conv2d(inputs, 4 * maps, 1)
    nn.init.zeros_(project.weight)
    assert project.bias is not None
    nn.init.constant_(project.bias, -2.5)
    return nn.Sequential(project, nn.PixelShuffle(2))


class AnyEncoder(nn.Module):
    """Any timm model, with its last features brought to strides 4, 8, 16 and 32."""

    def __init__(self, name: str, pretrained: bool) -> None:
        super().__init__()
        # A name with a colon would load from wherever it says, and perhaps from a pickle.
        if ":" in name or not timm.is_model(name):
            raise TonguescopeError(
                Text(f"timm has no model called {name}.", f"timm 中没有名为 {name} 的模型。"), "no_backbone"
            )
        try:
            self.model = timm.create_model(name, pretrained=pretrained, features_only=True)
        except Exception as error:  # timm and the hub's client share no base class
            why = str(error).splitlines()[0]
            text = Text(f"Cannot load {name} from timm: {why}", f"无法从 timm 载入 {name}：{why}")
            raise TonguescopeError(text, "no_backbone") from error
        settings = timm.get_pretrained_cfg(name)
        self.fixed_size = settings.input_size[1:] if settings and settings.fixed_input_size else None
        self.channels: list[int] = last_four(self.model.feature_info.channels())  # type: ignore[union-attr,operator]

    def forward(self, image: Tensor) -> list[Tensor]:
        side = int(image.shape[-1])
        levels = self.model(
            functional.interpolate(image, self.fixed_size, mode="bilinear") if self.fixed_size else image
        )
        if getattr(self.model, "output_fmt", None) == "NHWC":
            levels = [level.permute(0, 3, 1, 2) for level in levels]
        return [
            functional.interpolate(level, side // stride)
            for level, stride in zip(last_four(levels), (4, 8, 16, 32), strict=True)
        ]


def last_four(levels: list[Level]) -> list[Level]:
    """A transformer gives fewer, so its first is repeated."""
    return ([levels[0]] * 3 + list(levels))[-4:]


class Pyramid(nn.Module):
    """A pretrained encoder, with its deep features carried back to a quarter of the input's size."""

    def __init__(self, widths: tuple[int, int, int, int], pretrained: bool, backbone: str | None = None) -> None:
        """`widths` are the decoder's channels at strides 4, 8, 16 and 32."""
        super().__init__()
        self.encoder: nn.Module
        if backbone:
            self.encoder = encoder = AnyEncoder(backbone, pretrained)
            *skips, deepest = encoder.channels
        else:
            self.encoder = timm.create_model(
                BACKBONE, pretrained=pretrained, features_only=True, out_indices=(1, 2, 3, 4)
            )
            *skips, deepest = self.encoder.feature_info.channels()  # type: ignore[union-attr,operator]
            # The first layer's filters are generic, and its gradient is the dearest to compute.
            for name in ("conv_stem", "bn1"):
                self.encoder.get_submodule(name).requires_grad_(False)
        self.top = conv_block(deepest, widths[3])
        self.context = nn.Conv2d(widths[3], widths[3], 1)
        self.narrow = nn.ModuleList(nn.Conv2d(widths[i + 1], widths[i], 1) for i in range(3))
        self.skip = nn.ModuleList(nn.Conv2d(skips[i], widths[i], 1) for i in range(3))
        self.blend = nn.ModuleList(conv_block(widths[i], widths[i], 3) for i in range(3))

    def forward(self, image: Tensor) -> list[Tensor]:
        """Decoded features at strides 4, 8, 16 and 32."""
        *skips, deepest = self.encoder(as_input(image))
        top = self.top(deepest)
        levels = [top + self.context(top.mean((2, 3), keepdim=True))]
        for i in (2, 1, 0):
            above = functional.interpolate(self.narrow[i](levels[0]), scale_factor=2.0)
            levels.insert(0, self.blend[i](above + self.skip[i](skips[i])))
        return levels
