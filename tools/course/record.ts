// Has real ansible-playbook make each run of the bundled scenarios that has no recording yet, or with --all every one.
import {writeFileSync} from 'node:fs';
import process from 'node:process';
import type {Invocation} from '../conformance/case.js';
import {record} from '../conformance/record.js';
import {bundledScenarios, readRecordings, recordingsFile, runsOf} from './runs.js';

async function recordRun(name: string, trial: Invocation) {
	const recording = await record(trial);
	console.log(`${name}: exit ${recording.exitCode}`);
	return 'error' in recording ? {...recording, error: true} : recording;
}

const kept = process.argv.includes('--all') ? undefined : readRecordings();
const lines = [];
for (const {name, trial} of bundledScenarios().flatMap(scenario => runsOf(scenario))) {
	lines.push(
		// eslint-disable-next-line no-await-in-loop -- One Ansible at a time is as fast, since it forks for itself.
		`${JSON.stringify({name, expect: kept?.get(name) ?? (await recordRun(name, trial))})}\n`,
	);
}

writeFileSync(recordingsFile, lines.join(''));
