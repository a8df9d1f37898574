"""Usage: tune.py NAMESPACE DATA_URL [IMAGE]. Starts a sweep whose trials read DATA_URL in the mesh."""

import json
import subprocess
import sys

from kubeflow import katib


class HydratingClient(katib.KatibClient):
    """Hydrates each Experiment before it is created, those that tune() makes included."""

    def create_experiment(self, experiment, namespace=None):
        source = self.api_client.sanitize_for_serialization(experiment)
        # tune() opts its pods out of the mesh. JSON that goes in comes out as JSON.
        hydrated = subprocess.run(
            ["katib-hydrate", "render", "--set", "istio.overrideOptOut=true"],
            input=json.dumps(source),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        super().create_experiment(json.loads(hydrated), namespace)


def objective(parameters):
    import os
    from urllib.request import urlopen

    data = urlopen(os.environ["DATA_URL"], timeout=30).read()
    print(f"loss={float(parameters['lr']) * len(data):f}")


def main(namespace, data_url, image="docker.io/library/python:3.13-slim"):
    HydratingClient(namespace=namespace).tune(
        name=f"sdk-{namespace}",
        objective=objective,
        base_image=image,
        env_per_trial={"DATA_URL": data_url},
        parameters={"lr": katib.search.double(min=0.01, max=0.1)},
        objective_metric_name="loss",
        objective_type="minimize",
        max_trial_count=3,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
