"""Schedules that a user states are kept or refused, and never change a result."""

import pickle
import re

import numpy as np
import pytest

import polymlir


@polymlir.jit
def matmul(a, b, c):
    for i in range(a.shape[0]):
        for j in range(b.shape[1]):
            s = 0.0
            for k in range(a.shape[1]):
                s += a[i, k] * b[k, j]
            c[i, j] = s


@polymlir.jit
def relax(a):
    for i in range(1, a.shape[0]):
        for j in range(a.shape[1] - 1):
            a[i, j] = 0.5 * a[i - 1, j + 1] + a[i, j]


@polymlir.jit
def smooth_twice(a, b, c):
    for i in range(a.shape[0] - 1):
        b[i] = a[i] + a[i + 1]
    for i in range(a.shape[0] - 2):
        c[i] = b[i] + b[i + 1]


def create_arrays(*shapes):
    random = np.random.default_rng(0)
    return [random.random(shape) for shape in shapes]


MATRICES = ((37, 29), (29, 43), (37, 43))


def run_scheduled(function, schedule, shapes):
    """Checks the bits against the plain function, and returns the explanation on one line."""
    expected, actual = create_arrays(*shapes), create_arrays(*shapes)
    function.py_func(*expected)
    scheduled = polymlir.jit(function.py_func, schedule=schedule)
    scheduled(*actual)
    assert [array.tobytes() for array in actual] == [array.tobytes() for array in expected]
    return " ".join(str(scheduled.explain(*actual)).split())


def test_partial_schedule_is_kept_and_completed(tmp_path):
    schedule = matmul.create_schedule(*create_arrays(*MATRICES))
    schedule.tile_band(i=16, j=32)
    schedule.vectorize_loop("j.inner", 8)
    assert 'transform.poly.tile_band %root {loops = ["i", "j"], sizes = [16, 32]}' in str(schedule)
    schedule.save(tmp_path / "é.mlir")
    for source in (schedule, tmp_path / "é.mlir", str(tmp_path / "é.mlir")):
        explanation = run_scheduled(matmul, source, MATRICES)
        for clause in ("tiled loop i by 16", "tiled loop j by 32", "vectorised loop j by 8"):
            assert explanation.count(clause) == 1
        assert "loop order i.outer, j.outer," in explanation
        assert "unrolled loop" in explanation


def test_every_choice_can_be_stated():
    schedule = matmul.create_schedule(*create_arrays(*MATRICES))
    schedule.tile_band(j=16, k=8)
    schedule.interchange_loops("j.outer", "k.outer", "i", "j.inner", "k.inner")
    schedule.vectorize_loop("j.inner", 4).unroll_and_jam("j.inner", 2).unroll_and_jam("i", 3)
    schedule.pack_operand("b", "k.outer").parallelize_loop("j.outer")
    explanation = run_scheduled(matmul, schedule, MATRICES)
    assert "loop order j.outer, k.outer, i, j.inner, k.inner" in explanation
    for clause in ("packed b", "parallelised loop j", "unrolled loop i by 3"):
        assert clause in explanation


def test_illegal_step_names_the_array_and_two_iterations_and_changes_nothing():
    schedule = relax.create_schedule(*create_arrays((20, 20)))
    before = str(schedule)
    with pytest.raises(polymlir.ScheduleError) as error:
        schedule.interchange_loops("j", "i")
    assert "interchange_loops(j, i)" in str(error.value)
    assert "through a" in str(error.value)
    sink, source = np.array(re.findall(r"i = (\d+), j = (\d+)", str(error.value)), int)
    assert (sink - source).tolist() == [1, -1]
    assert str(schedule) == before
    schedule.skew_loop("j", "i").interchange_loops("j", "i")
    assert "loop order j, i" in run_scheduled(relax, schedule, [(21, 23)])


def test_elementwise_loops_keep_their_names():
    @polymlir.jit
    def double(a, b):
        for row in range(a.shape[0]):
            for é in range(a.shape[1]):
                b[row, é] = 2 * a[row, é]

    shapes = [(21, 19)] * 2
    schedule = double.create_schedule(*create_arrays(*shapes)).tile_band(row=4, é=8)
    for source in (
        schedule,
        double.create_schedule(*create_arrays(*shapes)).tile_band(é=8).complete(),
    ):
        assert "tiled loop é by 8" in run_scheduled(double, source, shapes)


def test_fusion_needs_a_shift():
    shapes = [(50,)] * 3
    schedule = smooth_twice.create_schedule(*create_arrays(*shapes))
    with pytest.raises(polymlir.ScheduleError, match="through b"):
        schedule.fuse_loops("i", "i_2")
    schedule.fuse_loops("i", "i_2", shift=1)
    assert "fused loops i and i_2" in run_scheduled(smooth_twice, schedule, shapes)


@pytest.mark.parametrize(
    ("add_step", "message"),
    [
        (lambda s: s.tile_band(x=4), "there is no loop 'x'; the loops are i, j, k"),
        (lambda s: s.tile_band(i=0), "tile size of loop i must be between 1 and"),
        (lambda s: s.vectorize_loop("j", 6), "must be a power of two"),
        (lambda s: s.vectorize_loop("k", 4), "would run them in one vector"),
        (lambda s: s.parallelize_loop("k"), "would run them on different threads"),
        (lambda s: s.reverse_loop('k"} : \\'), "there is no loop"),
        (lambda s: s.pack_operand("z", "i"), "there is no array 'z'"),
        (lambda s: s.split_domain("S1", "i] : 1 = 1 }"), "may not contain"),
        (lambda s: s.apply("tile_band", loop="i"), "there is no argument 'loop'"),
        (lambda s: s.apply("melt_loop", loop="i"), "melt_loop"),
    ],
)
def test_bad_step_is_refused_with_its_cause(add_step, message):
    with pytest.raises(polymlir.ScheduleError, match=re.escape(message)):
        add_step(matmul.create_schedule(*create_arrays(*MATRICES)))


def test_completed_schedule_is_stale_for_other_types():
    arrays = create_arrays(*MATRICES)
    schedule = matmul.create_schedule(*arrays).tile_band(i=16).complete()
    assert "vectorize_loop" in str(schedule)
    assert "tiled loop i by 16" in run_scheduled(matmul, schedule, MATRICES)
    with pytest.raises(polymlir.ScheduleError, match="stale"):
        polymlir.jit(matmul.py_func, schedule=schedule)(*(a.astype(np.float32) for a in arrays))


@pytest.mark.parametrize("content", [b"", b"\xff\xfe not MLIR", b"module {}"])
def test_damaged_file_is_a_schedule_error(content, tmp_path):
    (tmp_path / "schedule.mlir").write_bytes(content)
    with pytest.raises(polymlir.ScheduleError):
        polymlir.jit(relax.py_func, schedule=tmp_path / "schedule.mlir")(np.ones((4, 4)))


def test_compiled_function_takes_a_schedule_by_its_source_names(capsys):
    source = "".join(
        f"""func.func @{name}(%table: memref<30x30xf64>) {{
          affine.for %row = 0 to 30 {{ affine.for %column = 0 to 29 {{
            %x = affine.load %table[%row, %column] : memref<30x30xf64>
            %y = arith.addf %x, %x : f64
            affine.store %y, %table[%row, %column] : memref<30x30xf64>
          }} }}
          return
        }}"""
        for name in ("first", "second")
    )
    schedule = polymlir.compile(source).second.create_schedule()
    schedule.tile_band(row=4, column=8).pack_operand("table", "column.outer")
    module = polymlir.compile(source, schedule=schedule, report=True)
    remarks = capsys.readouterr().err
    assert remarks.count("tiled loop column by 8") == remarks.count("packed table") == 1
    table = np.ones((30, 30))
    pickle.loads(pickle.dumps(module)).second(table)
    assert table.sum() == 30 * 59
