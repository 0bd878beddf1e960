import re
from pathlib import Path

import numpy as np
import pytest
import rioxarray
import xarray

from landform import InputError, World, _datasets

REPOSITORY = Path(__file__).parents[2]


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "convert",
    [
        lambda values: values.astype(np.int16),
        lambda values: values.astype(">f8"),
        lambda values: values.astype(np.float16),
        lambda values: read_only(values.astype(np.float32)),
        lambda values: np.asfortranarray(values, np.float32),
        lambda values: np.repeat(values, 3, axis=1)[:, ::3],
        lambda values: values[::-1].astype(np.float32)[::-1],
        lambda values: xarray.DataArray(values),
    ],
)
def test_any_dtype_and_strides_give_the_same_terrain_and_field(heights, convert):
    whole = np.round(4 * heights)
    world = World({"water": {"rain": convert(whole)}}, heights=convert(whole), cell_size=10)
    assert np.array_equal(world.layer("height"), whole)
    assert np.array_equal(world.field("water.rain"), whole)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones((32, 24)), r"shape \(32, 24\), and the world's is \(24, 32\)"),
        (np.ones((24, 32, 3)), r"shape \(rows, columns\)"),
        (np.ones((0, 32)), r"shape \(rows, columns\)"),
        (np.ones((3, 2)), "as a list"),
        (np.ones(24 * 32), "rain"),
        (np.full((24, 32), np.inf), "row 0, column 0 is inf"),
        (np.full((24, 32), 1e300), "too large"),
        (np.full((24, 32), -1.0), "outside 0"),
        (np.ones((24, 32), complex), "real numbers"),
        (np.full((24, 32), "wet"), "real numbers"),
    ],
)
def test_a_bad_array_is_refused_at_the_start_and_later(heights, array, cause):
    with pytest.raises(InputError, match=cause):
        World({"water": {"rain": array}}, heights=heights, cell_size=10)
    world = World({"water": {"rain": 5}}, heights=heights, cell_size=10)
    with pytest.raises(InputError, match=cause):
        world.set("water.rain", array)
    assert world.get("water.rain") == 5


def test_an_array_is_a_storms_pattern_or_its_series(heights):
    north = np.zeros((24, 32), bool)
    north[:6] = True
    world = World({"terrain.nodata": "wall", "water": {}}, heights=np.ma.masked_greater(heights, 29), cell_size=10)
    world.set("water.rain", {"series": np.array([[0, 36], [100, 36], [100, 0]]), "pattern": north})
    world.advance(200)
    assert np.array_equal(np.isnan(world.layer("height")), heights > 29)
    assert world.mass_balance().water.added == pytest.approx(0.1 * np.sum(north & (heights <= 29)), rel=1e-3)


@pytest.mark.filterwarnings("ignore::landform.LandformWarning")
@pytest.mark.parametrize("file", ["assets/jacksboro.tif", "tests/fixtures/gdal/mars.tif", "tests/fixtures/feet.tif"])
def test_rioxarray_reads_the_position_of_the_source(file):
    source = rioxarray.open_rasterio(REPOSITORY / file)
    dataset = World({"terrain": {"file": REPOSITORY / file}}).to_xarray(["height"])
    dataset.height.rio.to_raster("copy.tif")
    for placed in (dataset, dataset.height, rioxarray.open_rasterio("copy.tif")):
        assert placed.rio.transform().almost_equals(source.rio.transform())
        # The heights are now in metres, whatever the source's were in.
        assert placed.rio.crs.to_dict() == {k: v for k, v in source.rio.crs.to_dict().items() if k != "vunits"}


@pytest.mark.parametrize("crs", ["EPSG:32633", "+proj=laea +lat_0=46 +lon_0=9 +datum=WGS84"])
def test_a_labelled_array_keeps_its_position_in_any_orientation(heights, crs):
    coordinates = {"y": 5e4 - 5 * np.arange(24), "x": 4e5 + 5 * np.arange(32)}
    terrain = xarray.DataArray(heights, coordinates).rio.write_crs(crs)
    world = World({"water": {}}, heights=terrain.sortby("y").T)
    world.set("water.rain", terrain.sortby("x", ascending=False))
    dataset = world.to_xarray()
    assert np.array_equal(dataset.height, heights) and np.array_equal(world.field("water.rain"), heights)
    assert np.array_equal(dataset.x, terrain.x) and np.array_equal(dataset.y, terrain.y)
    assert dataset.rio.crs.to_dict() == terrain.rio.crs.to_dict()
    world.set_layer("water", terrain.sortby("y"))
    assert np.array_equal(world.layer("water"), heights)
    with pytest.raises(InputError, match="evenly"):
        World(heights=terrain.assign_coords(x=np.arange(32) ** 2))


def test_every_layer_has_a_unit():
    sources = [path for path in (REPOSITORY / "src").rglob("*.rs") if path.parent.name != "ash"]
    declared = re.findall(r'(?:LayerSpec::\w+|flow_layer)\("(\w+)"', "".join(p.read_text("utf-8") for p in sources))
    assert set(declared) == set(_datasets.LAYERS)


def test_a_labelled_array_keeps_its_unit_and_its_place(heights):
    coordinates = {"y": 5e4 - 5 * np.arange(24), "x": 4e5 + 5 * np.arange(32)}
    feet = xarray.DataArray(heights / 0.3048, coordinates, attrs={"units": "ft"}).rio.write_crs("EPSG:32633")
    world = World({}, heights=feet, cell_size=5)
    assert world.layer("height") == pytest.approx(heights)
    assert world.to_xarray().rio.crs == feet.rio.crs and world.point(0, 0) == (4e5, 5e4)
    for wrong, cause in [(feet.assign_coords(x=feet.x + 10), "coordinates"), (feet.assign_attrs(units="hPa"), "hPa")]:
        with pytest.raises(InputError, match=cause):
            world.set_layer("height", wrong)
