"""Job files and overrides, as `adabco run` resolves them."""
import h5py
import pytest
import yaml
from harness import adabco

JOB = """\
# A comment, with an accent: é
rounds: 1e1
domain:
  kind: box
  lower: [-1, -0.5]
loss: {kind: quadratic, noise: 0.00001}
algorithm.kind: center
"""


def resolved(directory, *arguments):
    """Each run's job, as PyYAML reads it."""
    adabco("run", *arguments, "-o", "out.h5", "--force", cwd=directory)
    with h5py.File(directory / "out.h5") as archive:
        return [yaml.safe_load(run.attrs["job"]) for run in archive["runs"].values()]


@pytest.mark.parametrize(
    "encoding, newline",
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    (tmp_path / "job.yaml").write_bytes(JOB.replace("\n", newline).encode(encoding))
    (job,) = resolved(tmp_path, "job.yaml")
    assert job["rounds"] == 10 and job["loss"]["noise"] == 1e-5
    assert job["domain"]["lower"] == [-1, -0.5] and job["domain"]["dim"] == 2


def test_overrides_win_wherever_they_stand(tmp_path):
    (tmp_path / "job.yaml").write_text(JOB + "sweep: {seed: [1, 2], loss.scale: [3, 4]}")
    jobs = resolved(tmp_path, "seed=0", "job.yaml", "domain={kind: ball, dim: 3}")
    assert [(job["seed"], job["loss"]["scale"]) for job in jobs] == [(0, 3), (0, 4)]
    assert jobs[0]["domain"] == {"kind": "ball", "dim": 3, "radius": 1}


def test_paths_start_from_where_they_are_written(tmp_path):
    (tmp_path / "n=2").mkdir()
    (tmp_path / "n=2/job.yaml").write_text("loss: {kind: squared, file: 'a #1: b.csv'}")
    (tmp_path / "n=2/a #1: b.csv").write_text("label,a\n1,2\n3,4\n")
    (tmp_path / "a #1: b.csv").write_text("label,a\n1,2\n3,4\n5,6\n")
    (job,) = resolved(tmp_path, "./n=2/job.yaml")
    assert job["rounds"] == 2 and job["loss"]["file"] == str(tmp_path / "n=2/a #1: b.csv")
    (job,) = resolved(tmp_path, "n=2/job.yaml", "loss.file=a #1: b.csv")
    assert job["rounds"] == 3


def test_a_key_goes_to_the_swept_kinds_that_have_it(tmp_path):
    arguments = ["rounds=5", "domain.dim=2", "sweep.domain.kind=[box, ball]"]
    box, ball = resolved(tmp_path, *arguments, "domain.radius=3")
    assert "radius" not in box["domain"] and ball["domain"]["radius"] == 3
    for setting, message in [
        ("domain.order=3", "unknown key 'domain.order'"),
        ("sweep.domain.radios=[1, 2]", "domain.radios"),
    ]:
        done = adabco("run", *arguments, setting, "-o", tmp_path / "no.h5", status=2)
        assert message in done.stderr


def test_a_resolved_job_resolves_to_itself(tmp_path):
    (first,) = resolved(tmp_path, "rounds=5", "domain.dim=3", "loss.time=drifting")
    (tmp_path / "job.yaml").write_text(yaml.safe_dump(first))
    assert resolved(tmp_path, "job.yaml") == [first]


def test_a_mistake_names_its_line_and_leaves_no_file(tmp_path):
    (tmp_path / "job.yaml").write_text(JOB.replace("lower", "lowre"))
    done = adabco("run", "job.yaml", "-o", "out.h5", cwd=tmp_path, status=2)
    assert "job.yaml:5: unknown key 'domain.lowre'" in done.stderr and "'lower'?" in done.stderr
    assert not (tmp_path / "out.h5").exists()
