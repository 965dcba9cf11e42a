"""Renders what no photo set holds: logos, lettering, frames, cells, and patches of colour or texture."""

import math
import random
import string
from random import uniform

import cv2
import numpy as np

from arrays import Bytes, Flags, Floats, blended, chance, resized, smooth_noise
from dataset import PackedSet

WIDTH, HEIGHT = 320, 256


def any_color(unlike: Floats | None = None) -> Floats:
    while True:
        color = np.full(3, uniform(0, 255)) if chance(0.25) else np.random.uniform(0, 255, 3)
        if unlike is None or np.linalg.norm(color - unlike) > uniform(30, 110):
            return color


def paint(color: Floats, photos: PackedSet, textured: float) -> Bytes:
    """A picture that is all one colour, gradient or texture."""
    picture = np.zeros((HEIGHT, WIDTH, 3)) + color
    if chance(textured):
        rgb = photos[random.randrange(len(photos))].rgb
        size = random.randint(20, 60)
        patch = rgb[-size:, :size] if chance(0.5) else rgb[-size:, -size:]
        tiled = cv2.copyMakeBorder(patch, 0, 100, 0, 100, cv2.BORDER_REFLECT)
        picture += (resized(tiled, WIDTH, HEIGHT) - patch.mean((0, 1))) * uniform(0.3, 1)
    elif chance(0.3):
        picture += uniform(0, 20) * smooth_noise(WIDTH, HEIGHT, 2, 2)[..., None]
    return picture.clip(0, 255).astype(np.uint8)


def shape(x: float, y: float, radius: float, hollow: float) -> Flags:
    """A disc, rectangle, polygon, star or blob. With the chance `hollow` it is a ring or a frame."""
    kind = random.choice(("disc", "disc", "rectangle", "rectangle", "polygon", "star", "blob"))
    corners = {"rectangle": 4, "polygon": random.randint(3, 8), "star": 2 * random.randint(4, 8)}.get(
        kind, 72
    )
    angles = (np.arange(corners) + 0.5) * math.tau / corners
    radii = np.full(corners, radius * (1.3 if kind == "rectangle" else 1))
    if kind == "star":
        radii[::2] *= uniform(0.3, 0.8)
    if kind == "blob":
        radii *= 0.85 + sum(uniform(0, 0.4) / k * np.sin(k * angles + uniform(0, 7)) for k in range(2, 8))
    outline = np.stack([np.cos(angles), np.sin(angles)], 1) * radii[:, None]
    if chance(0.5):
        outline[:, random.randrange(2)] *= uniform(0.3, 1)
    if chance(0.4):
        outline = outline @ cv2.getRotationMatrix2D((0, 0), uniform(0, 360), 1)[:, :2]
    region = np.zeros((HEIGHT, WIDTH), np.uint8)
    outlines = [outline, outline * uniform(0.45, 0.93)] if chance(hollow) else [outline]
    cv2.fillPoly(region, [(np.add(points, (x, y))).round().astype(np.int32) for points in outlines], (1,))
    if chance(0.08):
        end = (round(x + uniform(-2, 2) * radius), round(y + uniform(-2, 2) * radius))
        cv2.line(region, (round(x), round(y)), end, (1,), random.randint(2, 6))
    return region.view(bool)


def lettering(left: int, middle: int, width: int) -> Flags:
    text = "".join(
        random.choices(random.choice((string.ascii_uppercase, string.ascii_letters)), k=random.randint(2, 9))
    )
    font, weight = random.randrange(8), random.randint(2, 9)
    (columns, rows), below = cv2.getTextSize(text, font, 3, weight)
    large = np.zeros((rows + below + 8, columns + 8), np.uint8)
    cv2.putText(large, text, (4, rows + 4), font, 3, (255,), weight)
    scale = min(width / large.shape[1], 110 / large.shape[0])
    place = np.array([[scale, 0, left], [0, scale, middle - scale * large.shape[0] / 2]])
    return cv2.warpAffine(large, place, (WIDTH, HEIGHT)) > 127


def composed(regions: list[Flags], photos: PackedSet, textured: float) -> tuple[Bytes, Bytes]:
    """Paints the regions over one another. Some pictures give them all one colour, as cells have."""
    backdrop = np.full(3, 255.0) if chance(0.35) else any_color()
    picture, labels = paint(backdrop, photos, textured), np.zeros((HEIGHT, WIDTH), np.uint8)
    common, softness = any_color(backdrop) if chance(0.35) else None, uniform(0.3, 0.9)
    for number, region in enumerate(regions, 1):
        if common is not None and labels[region].any():
            region = region & (cv2.dilate(labels, np.ones((7, 7), np.uint8)) == 0)
        color = any_color(backdrop) if common is None else common
        coverage = cv2.GaussianBlur(region.astype(np.float32), (5, 5), softness)
        picture = blended(picture, paint(color, photos, textured), coverage)
        labels[region] = number
    noise = np.random.normal(0, random.choice((0, 0, 3, 8, 20)), picture.shape)
    return (picture + noise).clip(0, 255).astype(np.uint8), labels


def logo(photos: PackedSet) -> tuple[Bytes, Bytes]:
    """Shapes and letters that together are the picture's subject."""
    x, y = WIDTH / 2 + uniform(-25, 25), HEIGHT / 2 + uniform(-15, 15)
    size = uniform(22, 50)
    regions = random.choice(
        (
            lambda: [shape(x, y, uniform(30, 110), 0.45)],
            lambda: [shape(x, y, uniform(30, 110), 0.45)],
            lambda: [
                shape(x - 90, y, size, 0.3),
                lettering(round(x - 82 + size), round(y), round(205 - size)),
            ],
            lambda: [shape(x, y - 35, size * 1.3, 0.3), lettering(round(x - 100), round(y + 60), 200)],
            lambda: [lettering(round(x - 120), round(y), 240)],
            lambda: [
                shape(x + uniform(-70, 70), y + uniform(-50, 50), uniform(20, 60), 0.2) for _ in range(3)
            ],
        )
    )()
    picture, labels = composed(regions, photos, 0.1)
    return picture, (labels > 0).astype(np.uint8)


def wired(photos: PackedSet, zoom: int) -> tuple[Bytes, Bytes]:
    """A shape with legs or wires, over a photo. At a large `zoom` they are too thin for the network."""
    size = (zoom * WIDTH, zoom * HEIGHT)
    ground = cv2.resize(photos[random.randrange(len(photos))].rgb, size, interpolation=cv2.INTER_CUBIC)
    x, y = WIDTH * uniform(0.25, 0.75), HEIGHT * uniform(0.35, 0.65)
    region = cv2.resize(
        cv2.blur(shape(x, y, uniform(25, 55), 0).view(np.uint8) * np.uint8(255), (2, 2)), size
    )
    region = cv2.threshold(region, 127, 255, cv2.THRESH_BINARY)[1]
    along = np.linspace(0, 1, 20)
    for _ in range(random.randint(1, 10)):
        angles = uniform(0, math.tau) + uniform(-0.6, 0.6) * along**2
        leg = zoom * (
            uniform(50, 85) * along[:, None] * np.stack([np.cos(angles), np.sin(angles)], 1) + (x, y)
        )
        cv2.polylines(
            region, [leg.round().astype(np.int32)], False, (255,), random.randint(1, 1 + zoom), cv2.LINE_AA
        )
    body = cv2.resize(paint(any_color(ground.mean((0, 1))), photos, 0.7), size)
    picture = blended(ground, body, region * np.float32(1 / 255)) + np.random.normal(0, 3, ground.shape)
    return picture.clip(0, 255).astype(np.uint8), (region > 127).astype(np.uint8)


def patches(photos: PackedSet) -> tuple[Bytes, Bytes]:
    """Many shapes, each an object of its own."""
    count = random.choice((2, 3, 4, 6, 12))
    radii = sorted((uniform(14, 30 + 130 / count**0.7) for _ in range(count)), reverse=True)
    regions = [shape(uniform(10, WIDTH - 10), uniform(10, HEIGHT - 10), radius, 0.12) for radius in radii]
    if chance(0.3):  # Bands that run off the picture, as sky and ground do.
        y, x = np.ogrid[-HEIGHT // 2 : HEIGHT // 2, -WIDTH // 2 : WIDTH // 2]
        waves = random.choice((0, 12)) * smooth_noise(WIDTH, HEIGHT, 5, 5)
        angles = (
            random.randrange(4) * math.pi / 2 + chance(0.5) * uniform(-0.7, 0.7)
            for _ in range(random.randint(1, 4))
        )
        regions = [x * math.cos(a) + y * math.sin(a) + waves > uniform(-20, 100) for a in angles] + regions[
            1:3
        ]
    return composed(regions, photos, random.choice((0, 0.7)))
