import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {parseDocument} from 'yaml';
import {toArguments} from '../../source/explain/command-line.js';
import type {Setup} from '../../source/setup/setup.js';
import {openTimeline, type Timeline} from '../../source/timeline/timeline.js';
import {neutralMachine} from '../../source/disk/this-machine.js';
import type {Answer} from '../../source/engine/index.js';
import {bundledScenarioFiles} from '../../source/scenario/find.js';
import {loadScenario} from '../../source/scenario/load.js';
import type {Scenario} from '../../source/scenario/scenario.js';
import type {Files, Invocation} from '../conformance/case.js';
import {readProject} from '../conformance/folders.js';

const machine = neutralMachine('/');

/** A run that a bundled scenario shows, and how to have Ansible make it. */
export type ShownRun = {readonly name: string; readonly setup: Setup; readonly trial: Invocation};

export const recordingsFile = fileURLToPath(
	new URL('../../test/scenario/recordings.jsonl', import.meta.url),
);

/** What Ansible did, by the name of the run. */
export function readRecordings(): Map<string, unknown> {
	const entries = readFileSync(recordingsFile, 'utf8')
		.trimEnd()
		.split('\n')
		.map(line => JSON.parse(line) as {name: string; expect: unknown});
	return new Map(entries.map(({name, expect}) => [name, expect]));
}

export const bundledScenarios = (): Scenario[] =>
	bundledScenarioFiles(machine).map(file => loadScenario(file, machine));

/** Ansible has no --set, so the keywords are written into the rollout plays. */
function withKeywords(files: Files, {setup, project, pairs}: Timeline): Files {
	const [name] = setup.sources.playbooks as [string];
	const document = parseDocument(files[name]!, {version: '1.1'});
	for (const [index, play] of project.plays.entries()) {
		for (const [keyword, value] of Object.entries(
			pairs.isRollout(play) ? setup.options.set! : {},
		)) {
			if (value === null) {
				document.deleteIn([index, keyword]);
			} else {
				document.setIn([index, keyword], value);
			}
		}
	}

	return {...files, [name]: document.toString()};
}

/** Ansible has no virtual clock, so each host is told the time at which it gathers facts in the simulation. */
function clockFacts(timeline: Timeline): Answer[] {
	timeline.finish();
	return timeline.steps
		.filter(({task}) => task.module === 'setup')
		.flatMap(({hosts, start}) =>
			hosts.map((host): Answer => ({
				kind: 'fact',
				host: host.name,
				name: 'date_time',
				value: {
					time: new Date(Date.parse(timeline.setup.options.clock!) + start * 1000)
						.toISOString()
						.slice(11, 19),
				},
			})),
		);
}

function trialOf(setup: Setup): Invocation {
	const {set, clock, ...options} = setup.options;
	const files = setup.sources.files ?? readProject(setup.sources.folder);
	return {
		files: set ? withKeywords(files, openTimeline(setup)) : files,
		args: toArguments({
			...setup,
			// These say how rollscope counts, and mean nothing to Ansible.
			services: undefined,
			minServing: undefined,
			drained: undefined,
			options,
			answers: [...setup.answers, ...(clock ? clockFacts(openTimeline(setup)) : [])],
		}),
		lockstep: (set?.strategy ?? 'linear') === 'linear',
	};
}

/** Every different run of a scenario, but those that a signal ends. Each is named by what Ansible is given, so an edit needs a new recording. */
export function runsOf({name, setup, beats, challenge}: Scenario): ShownRun[] {
	const setups = [
		setup,
		...beats.flatMap(beat => [beat.setup, ...(beat.attempt ? [beat.attempt.value] : [])]),
		...(challenge ? [challenge.solution.setup] : []),
	];
	const runs = setups
		.filter(({faults}) => faults.every(({kind}) => kind !== 'interrupt' && kind !== 'kill'))
		.map(each => {
			const trial = trialOf(each);
			return {
				name: `${name} ${createHash('sha256').update(JSON.stringify(trial)).digest('hex').slice(0, 8)}`,
				setup: each,
				trial,
			};
		});
	return [...new Map(runs.map(run => [run.name, run])).values()];
}
