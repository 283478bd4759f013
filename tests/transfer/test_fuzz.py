from tests.benchmarks.fuzz_imports import fuzz


def test_damaged_files_only_ever_fail_with_a_clear_error(tmp_path):
    assert set(fuzz(tmp_path, rounds=150, seed=1)) == {"read", "read in part", "refused"}
