"""The published networks, from libraries."""

import segmentation_models_pytorch as smp
import timm
from torch import nn

from tonguescope.learning.backbone import as_input

RESNET, VGG = "resnet34.a1_in1k", "vgg16.tv_in1k"


class OnPixels(nn.Module):
    """Takes uint8 pictures, as our networks do."""

    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, image):
        return (self.network(as_input(image)),)


class SegNet(nn.Module):
    """No kept library has it, so this is timm's VGG16 with its mirror, joined by the pooling indices."""

    def __init__(self, pretrained):
        super().__init__()
        self.encoder, decoder = timm.create_model(VGG, pretrained=pretrained).features, []
        for layer in self.encoder:
            if isinstance(layer, nn.MaxPool2d):
                layer.return_indices = True
                decoder.append(nn.MaxUnpool2d(2))
            elif isinstance(layer, nn.Conv2d) and decoder:
                mirror = nn.Conv2d(layer.out_channels, layer.in_channels, 3, padding=1)
                decoder.append(nn.Sequential(mirror, nn.BatchNorm2d(layer.in_channels), nn.ReLU()))
            elif isinstance(layer, nn.Conv2d):
                decoder.append(nn.Conv2d(layer.out_channels, 2, 3, padding=1))
        self.decoder = nn.ModuleList(reversed(decoder))

    def forward(self, features):
        indices = []
        for layer in self.encoder:
            features = layer(features)
            if isinstance(layer, nn.MaxPool2d):
                features, kept = features
                indices.append(kept)
        for layer in self.decoder:
            features = layer(features, indices.pop()) if isinstance(layer, nn.MaxUnpool2d) else layer(features)
        return features


def unet(pretrained):
    network = smp.Unet("vgg16", encoder_weights=None, decoder_channels=(512, 256, 128, 64, 64), classes=2)
    if pretrained:
        network.encoder.features.load_state_dict(timm.create_model(VGG, pretrained=True).features.state_dict())
    return network


def vgg(pretrained):
    """Without its 120 million fully connected weights, which want 224 px."""
    features = timm.create_model(VGG, pretrained=pretrained).features
    return nn.Sequential(features, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 2))


def build(name, classes=2, pretrained=False):
    if name == "ResNet-34":
        return OnPixels(timm.create_model(RESNET, pretrained=pretrained, num_classes=classes))
    return OnPixels({"SegNet": SegNet, "U-Net": unet, "VGG16": vgg}[name](pretrained))
