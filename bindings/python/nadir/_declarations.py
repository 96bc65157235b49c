"""The declarations of <nadir/play.h>, for ctypes.

Generated from the C headers by bindings/generator/generate.py. Do not edit.
"""

import ctypes
import enum
from typing import Any

ND_PLAY_ABI_VERSION = 1
ND_PLAY_MAX_PLAYERS = 4
ND_PLAY_MAX_EVENTS = 65536
ND_PLAY_MAX_VALUE_DEPTH = 32
ND_PLAY_MAX_VALUE_ITEMS = 1000000


class LogKind(enum.IntEnum):
    PRINT = 0
    NOTICE = 1


class ErrorCode(enum.IntEnum):
    NONE = 0
    ARGUMENT = 1
    STALE_HANDLE = 2
    MEMORY = 3
    PLATFORM = 4
    LIMIT = 5


class BodyType(enum.IntEnum):
    STATIC = 0
    KINEMATIC = 1
    DYNAMIC = 2


class EventKind(enum.IntEnum):
    CONTACT = 0
    SEPARATE = 1
    ENTER = 2
    LEAVE = 3
    BREAK = 4
    JUMP = 5
    LAND = 6
    CRUSH = 7
    FIELD_CHANGE = 8
    PLANET_CHANGE = 9
    LOST = 10
    OUT_OF_BOUNDS = 11
    IMPACT = 12


class ShapeKind(enum.IntEnum):
    SPHERE = 0
    CAPSULE = 1
    BOX = 2
    HULL = 3
    CYLINDER = 4
    COMPOUND = 5
    MESH = 6
    HEIGHTFIELD = 7


class ValueType(enum.IntEnum):
    NIL = 0
    BOOLEAN = 1
    NUMBER = 2
    INTEGER = 3
    STRING = 4
    VECTOR = 5
    ROTATION = 6
    BODY = 7
    INSTANCE = 8
    LIST = 9
    TABLE = 10
    OTHER = 11


class nd_play_def(ctypes.Structure):
    pass


class nd_error(ctypes.Structure):
    pass


class nd_quat(ctypes.Structure):
    pass


class nd_play_info(ctypes.Structure):
    pass


class nd_body(ctypes.Structure):
    pass


class nd_point(ctypes.Structure):
    pass


class nd_pose(ctypes.Structure):
    pass


class nd_vec3(ctypes.Structure):
    pass


class nd_velocity(ctypes.Structure):
    pass


class nd_color(ctypes.Structure):
    pass


class nd_play_body(ctypes.Structure):
    pass


class nd_play_event(ctypes.Structure):
    pass


class nd_play_frame(ctypes.Structure):
    pass


class nd_value(ctypes.Structure):
    pass


class nd_play_body_def(ctypes.Structure):
    pass


nd_play_allocator = ctypes.CFUNCTYPE(
    ctypes.c_void_p,
    ctypes.c_void_p,
    ctypes.c_void_p,
    ctypes.c_size_t,
    ctypes.c_size_t)
nd_play_logger = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_char_p)
nd_play_loader = ctypes.CFUNCTYPE(
    ctypes.c_void_p,
    ctypes.c_void_p,
    ctypes.c_char_p,
    ctypes.POINTER(ctypes.c_size_t))
nd_play_def._fields_ = [
    ("size", ctypes.c_uint32),
    ("threads", ctypes.c_int32),
    ("project", ctypes.c_char_p),
    ("script_folder", ctypes.c_char_p),
    ("rate", ctypes.c_double),
    ("seed", ctypes.c_int64),
    ("time_limit", ctypes.c_double),
    ("memory_limit", ctypes.c_int32),
    ("trusted", ctypes.c_bool),
    ("report_events", ctypes.c_bool),
    ("undo_errors", ctypes.c_bool),
    ("context", ctypes.c_void_p),
    ("allocate", nd_play_allocator),
    ("log", nd_play_logger),
    ("load", nd_play_loader)]
nd_error._fields_ = [("code", ctypes.c_int), ("message", ctypes.c_char * 256)]
nd_quat._fields_ = [
    ("x", ctypes.c_float),
    ("y", ctypes.c_float),
    ("z", ctypes.c_float),
    ("w", ctypes.c_float)]
nd_play_info._fields_ = [
    ("tick", ctypes.c_uint64),
    ("rate", ctypes.c_double),
    ("world_number", ctypes.c_uint32),
    ("has_quit", ctypes.c_bool),
    ("is_repeat", ctypes.c_bool),
    ("is_recording", ctypes.c_bool)]
nd_body._fields_ = [("index", ctypes.c_uint32), ("generation", ctypes.c_uint32)]
nd_point._fields_ = [("x", ctypes.c_double), ("y", ctypes.c_double), ("z", ctypes.c_double)]
nd_pose._fields_ = [("position", nd_point), ("rotation", nd_quat)]
nd_vec3._fields_ = [("x", ctypes.c_float), ("y", ctypes.c_float), ("z", ctypes.c_float)]
nd_velocity._fields_ = [("linear", nd_vec3), ("angular", nd_vec3)]
nd_color._fields_ = [("red", ctypes.c_float), ("green", ctypes.c_float), ("blue", ctypes.c_float)]
nd_play_body._fields_ = [
    ("body", nd_body),
    ("user_data", ctypes.c_void_p),
    ("pose", nd_pose),
    ("velocity", nd_velocity),
    ("shape", ctypes.c_void_p),
    ("shape_id", ctypes.c_uint64),
    ("color", nd_color),
    ("type", ctypes.c_int)]
nd_play_event._fields_ = [
    ("kind", ctypes.c_int),
    ("is_repeat", ctypes.c_bool),
    ("tick", ctypes.c_uint64),
    ("a", nd_body),
    ("b", nd_body),
    ("user_data_a", ctypes.c_void_p),
    ("user_data_b", ctypes.c_void_p),
    ("point", nd_point),
    ("normal", nd_vec3),
    ("impulse", ctypes.c_float),
    ("speed", ctypes.c_float)]
nd_play_frame._fields_ = [
    ("bodies", ctypes.POINTER(nd_play_body)),
    ("events", ctypes.POINTER(nd_play_event)),
    ("body_count", ctypes.c_uint32),
    ("event_count", ctypes.c_uint32),
    ("scenery_id", ctypes.c_uint64),
    ("camera", nd_pose),
    ("fov_deg", ctypes.c_float)]
nd_value._fields_ = [
    ("type", ctypes.c_int),
    ("count", ctypes.c_uint32),
    ("number", ctypes.c_double),
    ("integer", ctypes.c_int64),
    ("text", ctypes.c_char_p),
    ("items", ctypes.POINTER(nd_value)),
    ("body", nd_body),
    ("vector", nd_point),
    ("rotation", nd_quat)]
nd_play_body_def._fields_ = [
    ("size", ctypes.c_uint32),
    ("type", ctypes.c_int),
    ("shape", ctypes.c_int),
    ("box_size", nd_vec3),
    ("radius", ctypes.c_float),
    ("height", ctypes.c_float),
    ("vertices", ctypes.POINTER(nd_vec3)),
    ("vertex_count", ctypes.c_uint32),
    ("triangle_count", ctypes.c_uint32),
    ("indices", ctypes.POINTER(ctypes.c_uint32)),
    ("heights", ctypes.POINTER(ctypes.c_float)),
    ("columns", ctypes.c_uint32),
    ("rows", ctypes.c_uint32),
    ("cell", ctypes.c_float),
    ("pose", nd_pose),
    ("name", ctypes.c_char_p),
    ("fields", ctypes.POINTER(nd_value))]
nd_play_function = ctypes.CFUNCTYPE(
    ctypes.c_bool,
    ctypes.c_void_p,
    ctypes.POINTER(nd_value),
    ctypes.c_uint32,
    ctypes.POINTER(nd_value))

# The type of each function's result, and then those of its parameters.
FUNCTIONS: dict[str, list[Any]] = {
    "nd_play_abi_version": [ctypes.c_uint32],
    "nd_play_version": [ctypes.c_char_p],
    "nd_play_create": [ctypes.c_void_p, ctypes.POINTER(nd_play_def), ctypes.POINTER(nd_error)],
    "nd_play_destroy": [None, ctypes.c_void_p],
    "nd_play_error": [ctypes.c_char_p, ctypes.c_void_p],
    "nd_play_open": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_char_p],
    "nd_play_set_action": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_double],
    "nd_play_send_control": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_double],
    "nd_play_set_view": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_int32, ctypes.POINTER(nd_quat)],
    "nd_play_step": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_uint32],
    "nd_play_advance": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_double,
        ctypes.POINTER(ctypes.c_float)],
    "nd_play_describe": [ctypes.POINTER(nd_play_info), ctypes.c_void_p],
    "nd_play_hash": [ctypes.c_uint64, ctypes.c_void_p],
    "nd_play_read_frame": [
        ctypes.POINTER(nd_play_frame),
        ctypes.c_void_p,
        ctypes.c_double,
        ctypes.c_float],
    "nd_play_bodies": [
        ctypes.c_uint32,
        ctypes.c_void_p,
        ctypes.c_float,
        ctypes.c_bool,
        ctypes.POINTER(nd_play_body),
        ctypes.c_uint32],
    "nd_play_get_body": [
        ctypes.c_bool,
        ctypes.c_void_p,
        nd_body,
        ctypes.c_float,
        ctypes.POINTER(nd_play_body)],
    "nd_shape_tessellate": [
        ctypes.c_uint32,
        ctypes.c_void_p,
        ctypes.POINTER(nd_vec3),
        ctypes.c_uint32],
    "nd_play_find": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(nd_body)],
    "nd_play_set_user_data": [ctypes.c_bool, ctypes.c_void_p, nd_body, ctypes.c_void_p],
    "nd_play_world": [ctypes.c_void_p, ctypes.c_void_p],
    "nd_play_add_body": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.POINTER(nd_play_body_def),
        ctypes.POINTER(nd_body)],
    "nd_play_spawn": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_pose),
        ctypes.c_int32,
        ctypes.POINTER(nd_value),
        ctypes.POINTER(nd_body)],
    "nd_play_move_body": [ctypes.c_bool, ctypes.c_void_p, nd_body, ctypes.POINTER(nd_pose)],
    "nd_play_remove_body": [ctypes.c_bool, ctypes.c_void_p, nd_body],
    "nd_play_get_state": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_value)],
    "nd_play_set_state": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_value)],
    "nd_play_call": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_value),
        ctypes.c_uint32,
        ctypes.POINTER(nd_value)],
    "nd_play_query": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_value),
        ctypes.c_uint32,
        ctypes.POINTER(nd_value)],
    "nd_play_define": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        nd_play_function,
        ctypes.c_void_p],
    "nd_play_get_tunable": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_value)],
    "nd_play_set_tunable": [
        ctypes.c_bool,
        ctypes.c_void_p,
        ctypes.c_char_p,
        ctypes.POINTER(nd_value)],
    "nd_play_load_tuning": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_char_p],
    "nd_play_list_tunables": [ctypes.c_bool, ctypes.c_void_p, ctypes.POINTER(nd_value)],
    "nd_play_reload": [ctypes.c_bool, ctypes.c_void_p],
    "nd_play_reload_if_saved": [ctypes.c_bool, ctypes.c_void_p, ctypes.POINTER(ctypes.c_bool)],
    "nd_play_checkpoint": [ctypes.c_uint64, ctypes.c_void_p],
    "nd_play_restore": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_uint64],
    "nd_play_drop_checkpoint": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_uint64],
    "nd_play_record": [ctypes.c_bool, ctypes.c_void_p, ctypes.c_char_p],
}
