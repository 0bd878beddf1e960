"""Imports FOLDER/landscape.glb into Blender, measures it, and renders it.

It writes blender.json, above.png, far.png and near.png into FOLDER.
"""

import json
import math
import sys
from pathlib import Path

import bpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree


def greatest_gap(ground: bpy.types.Object, instances: list[bpy.types.Object]) -> float:
    """The greatest distance from an instance's origin to the ground's surface."""
    tree = BVHTree.FromObject(ground, bpy.context.evaluated_depsgraph_get())
    return float(max(tree.find_nearest(each.matrix_world.translation)[3] for each in instances))


def light(scene: bpy.types.Scene) -> None:
    """Adds a sun and a blue sky, and sets up a quick render on the CPU."""
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(50), 0, math.radians(-60)))
    bpy.context.object.data.energy = 4
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.35, 0.5, 0.8, 1)
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 6
    scene.cycles.transparent_max_bounces = 64
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = 640, 400
    scene.render.image_settings.color_mode = "RGB"


def render(scene: bpy.types.Scene, eye: Vector, target: Vector, path: Path) -> None:
    bpy.ops.object.camera_add(location=eye, rotation=(target - eye).to_track_quat("-Z", "Y").to_euler())
    scene.camera = bpy.context.object
    scene.camera.data.clip_end = 1e6
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


def main(folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "landscape.glb"))
    scene = bpy.context.scene
    meshes = {each.name: each for each in scene.objects if each.type == "MESH"}
    instances = [each for name, each in meshes.items() if name not in ("ground", "water")]
    debris_meshes = {path.stem for path in (folder / "debris").glob("*.glb")}
    plants = [each for each in instances if each.data.name not in debris_meshes]
    ground = meshes["ground"]
    found = {
        "version": bpy.app.version_string,
        "has_ground": len(ground.data.polygons) > 0,
        "has_water": "water" in meshes,
        "plants": len(plants),
        "debris": len(instances) - len(plants),
        "greatest_gap": greatest_gap(ground, instances),
    }
    (folder / "blender.json").write_text(json.dumps(found))

    light(scene)
    centre = sum(map(Vector, ground.bound_box), Vector()) / 8
    width = max(ground.dimensions)
    render(scene, centre + Vector((0, 0, 1.4 * width)), centre, folder / "above.png")
    render(scene, centre + Vector((0.3, -0.9, 0.45)) * width, centre, folder / "far.png")
    tree = max(plants, key=lambda plant: plant.dimensions.z)
    foot, height = tree.matrix_world.translation, tree.dimensions.z
    render(scene, foot + Vector((2, -4, 2)) * height, foot + Vector((0, 0, height / 2)), folder / "near.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
