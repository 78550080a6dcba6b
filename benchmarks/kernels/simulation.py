"""Physical simulation."""

import numpy as np

from benchmarks.kernel import Array, Sizes, f32, f64, i8, kernel


@kernel(
    Sizes(large=(4, 4000), cache=(4, 600), awkward=(3, 2039)),
    dt=np.float64(1e-4),
    position=f64("n, 3"),
    velocity=f64("n, 3"),
    mass=f64("n", 0.5, 1),
)
def n_body(steps: int, n: int, dt: float, position: Array, velocity: Array, mass: Array) -> None:
    for _t in range(steps):
        for i in range(n):
            ax = 0.0
            ay = 0.0
            az = 0.0
            for j in range(n):
                dx = position[j, 0] - position[i, 0]
                dy = position[j, 1] - position[i, 1]
                dz = position[j, 2] - position[i, 2]
                squared = dx * dx + dy * dy + dz * dz + 0.01
                pull = mass[j] / (squared * np.sqrt(squared))
                ax += pull * dx
                ay += pull * dy
                az += pull * dz
            velocity[i, 0] += dt * ax
            velocity[i, 1] += dt * ay
            velocity[i, 2] += dt * az
        for i in range(n):
            for c in range(3):
                position[i, c] += dt * velocity[i, c]


@kernel(
    Sizes(large=(100, 1500, 2000), cache=(100, 220, 280), awkward=(53, 2048, 1024)),
    now=f32("h, w"),
    before=f32("h, w"),
    after=f32("h, w"),
    speed=f32("h, w", 0.05, 0.2),
)
def wave_2d(
    steps: int, h: int, w: int, now: Array, before: Array, after: Array, speed: Array
) -> None:
    for _t in range(steps):
        for y in range(2, h - 2):
            for x in range(2, w - 2):
                near = now[y - 1, x] + now[y + 1, x] + now[y, x - 1] + now[y, x + 1]
                far = now[y - 2, x] + now[y + 2, x] + now[y, x - 2] + now[y, x + 2]
                laplacian = (4.0 / 3.0) * near - (1.0 / 12.0) * far - 5.0 * now[y, x]
                after[y, x] = 2.0 * now[y, x] - before[y, x] + speed[y, x] * laplacian
        for y in range(2, h - 2):
            for x in range(2, w - 2):
                before[y, x] = now[y, x]
                now[y, x] = after[y, x]


@kernel(
    Sizes(large=(30, 160), cache=(30, 38), awkward=(13, 128)),
    omega=np.float64(1.5),
    u=f64("n, n, n"),
    charge=f64("n, n, n"),
)
def over_relaxation_3d(sweeps: int, n: int, omega: float, u: Array, charge: Array) -> None:
    for _t in range(sweeps):
        for i in range(1, n - 1):
            for j in range(1, n - 1):
                for k in range(1, n - 1):
                    around = u[i - 1, j, k] + u[i + 1, j, k] + u[i, j - 1, k] + u[i, j + 1, k]
                    around += u[i, j, k - 1] + u[i, j, k + 1]
                    u[i, j, k] += omega * ((around + charge[i, j, k]) / 6.0 - u[i, j, k])


@kernel(
    Sizes(large=(40, 2000, 2500), cache=(40, 500, 700), awkward=(31, 16381, 127)),
    cells=i8("h, w", 0, 2),
    following=i8("h, w", 0, 1),
)
def game_of_life(steps: int, h: int, w: int, cells: Array, following: Array) -> None:
    for _t in range(steps):
        for y in range(1, h - 1):
            for x in range(1, w - 1):
                alive = -cells[y, x]
                for dy in range(-1, 2):
                    for dx in range(-1, 2):
                        alive += cells[y + dy, x + dx]
                if alive == 3 or (alive == 2 and cells[y, x] == 1):
                    following[y, x] = 1
                else:
                    following[y, x] = 0
        for y in range(1, h - 1):
            for x in range(1, w - 1):
                cells[y, x] = following[y, x]
