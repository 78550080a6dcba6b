"""Fits the arrays tightly to what a program touches, and rules out undefined behaviour.

Because arrays are fitted afterwards, any edit of the source gives a valid program or
an InvalidProgram error. The generator and the shrinker both rely on that.
"""

import math

import numpy as np

from .instances import Trace
from .program import InvalidProgram, TooLarge

MAX_ELEMENTS = 1 << 19


class Footprint:
    """
    shifts        array -> what is added to each subscript, so that none is negative
    shapes        for each call, array -> extents
    size_names    (array, dimension) -> the parameter that its extent equals
    written       the arrays whose storage is written
    racing        the lines of parallel loops whose iterations conflict
    loop_ranges   line -> the least and greatest value that the loop holds
    magnitude     the greatest absolute value of an index expression
    """

    def __init__(self, program, traces=None):
        self.program = program
        traces = traces or [Trace(program, call) for call in program.calls]
        accesses = [access for trace in traces for access in trace.accesses]
        self.written = {program.root(a.array) for a in accesses if a.writes}
        self.shifts = {name: [0] * rank for name, rank in program.ranks.items()}
        for access in accesses:
            shift = self.shifts[access.array]
            for dimension, subscript in enumerate(access.subscripts):
                shift[dimension] = max(shift[dimension], -int(subscript.min()))
        self.loop_ranges = {}
        for trace in traces:
            for line, ends in trace.loop_ranges.items():
                ends = (*ends, *self.loop_ranges.get(line, ()))
                self.loop_ranges[line] = (min(ends), max(ends))
        ends = [abs(end) for ends in self.loop_ranges.values() for end in ends]
        self.magnitude = max(ends + [trace.magnitude for trace in traces])
        self.shapes = [self.extents(trace) for trace in traces]
        self.size_names = {}
        for name in self.shapes[0]:
            self.settle_shape(name)
        self.racing = set()
        for trace, shapes in zip(traces, self.shapes, strict=True):
            for name, shape in shapes.items():
                own = [a for a in trace.accesses if program.root(a.array) == name]
                if program.arrays[name].storage in ("alloc", "alloca"):
                    self.check_initialised(own, name, shape)
                self.find_races(own, name, shape)

    def position(self, access):
        """The subscripts of an access in the array that owns the storage."""
        array = self.program.arrays[access.array]
        pairs = zip(access.subscripts, self.shifts[access.array], strict=True)
        return [array.offset + array.step * (subscript + shift) for subscript, shift in pairs]

    def extents(self, trace):
        program = self.program
        owners = program.stored_in("argument", "alloc", "alloca", "global")
        shapes = {name: [0] * program.rank(name) for name in owners}
        for array in map(program.arrays.get, program.stored_in("view")):
            shapes[array.base] = [max(e, array.offset + 1) for e in shapes[array.base]]
        for access in trace.accesses:
            shape = shapes[program.root(access.array)]
            for dimension, subscript in enumerate(self.position(access)):
                shape[dimension] = max(shape[dimension], int(subscript.max()) + 1)
        return shapes

    def settle_shape(self, name):
        """Makes static extents agree, and dynamic ones equal a parameter if one fits."""
        array = self.program.arrays[name]
        shapes = [shapes[name] for shapes in self.shapes]
        for dimension in range(len(shapes[0])):
            extents = [shape[dimension] for shape in shapes]
            if array.static:
                extents = [max(1, *extents)] * len(extents)
            if array.layout == "collapsed" and dimension == len(shapes[0]) - 1:
                extents = [extent + extent % 2 for extent in extents]
            elif not array.static:
                for parameter in self.program.parameters:
                    values = [call.values[parameter] for call in self.program.calls]
                    if min(np.subtract(values, extents)) == 0 and max(values) == max(extents):
                        self.size_names[name, dimension], extents = parameter, values
                        break
            for shape, extent in zip(shapes, extents, strict=True):
                shape[dimension] = extent
        if any(math.prod(max(1, extent) for extent in shape) > MAX_ELEMENTS for shape in shapes):
            raise TooLarge

    def addresses(self, access, name, shape):
        address = access.instances.columns.get(("allocation", name), 0)
        for subscript, extent in zip(self.position(access), shape, strict=True):
            address = address * extent + subscript
        return np.broadcast_to(address, access.instances.count)

    def check_initialised(self, accesses, name, shape):
        addresses = [self.addresses(access, name, shape) for access in accesses]
        count = max((int(address.max()) + 1 for address in addresses), default=0)
        if count > MAX_ELEMENTS:
            raise TooLarge
        first_write = np.full(count, np.inf)
        for access, address in zip(accesses, addresses, strict=True):
            if access.writes and access.instances.certain:
                np.minimum.at(first_write, address, access.instances.columns["time",])
        for access, address in zip(accesses, addresses, strict=True):
            time = access.instances.columns["time",]
            if not access.writes and (first_write[address] >= time).any():
                raise InvalidProgram(f"{name} is read before it is written")

    def find_races(self, accesses, name, shape):
        keys = {key for a in accesses if a.writes for key in a.instances.columns}
        for line in {key[1] for key in keys if key[0] == "iteration"} - self.racing:
            inside = [a for a in accesses if ("iteration", line) in a.instances.columns]
            address = np.concatenate([self.addresses(a, name, shape) for a in inside])
            execution, iteration = (
                np.concatenate([a.instances.columns[kind, line] for a in inside])
                for kind in ("execution", "iteration")
            )
            writes = np.concatenate([np.full(a.instances.count, a.writes) for a in inside])
            _, cell = np.unique(execution * (address.max() + 1) + address, return_inverse=True)
            writer = np.full(cell.max() + 1, -1)
            writer[cell[writes]] = iteration[writes]
            if ((writer[cell] >= 0) & (writer[cell] != iteration)).any():
                self.racing.add(line)
