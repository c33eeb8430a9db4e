import os
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from reviewplan.adapters.sources.formats import scans

PASSWORD = "correct-horse"


@pytest.fixture(autouse=True)
def _in_a_folder(folder):
    pass


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """Large files go to the engine as they lie."""
    if request.param == "large":
        monkeypatch.setattr(scans, "HAND_SAVED_BYTES", 0)


@dataclass
class Server:
    port: int
    password: str = PASSWORD

    @property
    def url(self):
        return f"postgresql://tester:{self.password}@127.0.0.1:{self.port}/postgres"

    def connect(self):
        return pytest.importorskip("psycopg").connect(self.url, autocommit=True)


@pytest.fixture(scope="session")
def postgresql():
    """A throw-away cluster on loopback, whose defaults are all unlike what a draw needs."""
    pytest.importorskip("psycopg")
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    if not initdb:
        pytest.skip("PostgreSQL is not installed")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        user = "postgres" if os.geteuid() == 0 else None  # The server refuses to run as root.
        if user:
            shutil.chown(home, user)
        Path(home, "password").write_text(PASSWORD)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{home}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=home, stdout=subprocess.DEVNULL)

        locale = ["--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=tr"]
        run("initdb", "-U", "tester", "-A", "scram-sha-256", "--pwfile=password", "--no-sync", *locale)
        settings = (
            f"-p {port} -h 127.0.0.1 -k {home} -c fsync=off -c timezone=Asia/Tokyo -c datestyle=German "
            "-c standard_conforming_strings=off"
        )
        run("pg_ctl", "start", "-l", "log", "-o", settings)
        try:
            yield Server(port)
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """Local Spark on loopback. A draw in this process joins the session."""
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("Java is not installed")
    settings = {
        "spark.master": "local[1]",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        session = sql.SparkSession.builder.config(map=settings).getOrCreate()
    yield session
    session.stop()
