// Has real ansible-playbook make every run that a bundled scenario shows, and keeps the results for the tests.
import {writeFileSync} from 'node:fs';
import {record} from '../conformance/record.js';
import {bundledScenarios, recordingsFile, runsOf} from './runs.js';

const lines = [];
for (const {name, trial} of bundledScenarios().flatMap(scenario => runsOf(scenario))) {
	// eslint-disable-next-line no-await-in-loop -- One Ansible at a time is as fast, since it forks for itself.
	const recording = await record(trial);
	console.log(`${name}: exit ${recording.exitCode}`);
	lines.push(`${JSON.stringify({name, expect: 'error' in recording ? {...recording, error: true} : recording})}\n`);
}

writeFileSync(recordingsFile, lines.join(''));
