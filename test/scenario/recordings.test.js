import {expect, test} from 'vitest';
import {openTimeline} from '../../source/timeline/timeline.js';
import {InputError} from '../../source/base/input-error.js';
import {runAsJson} from '../../source/commands/run/json.js';
import {differenceBetween} from '../../tools/conformance/compare.js';
import {bundledScenarios, readRecordings, runsOf} from '../../tools/course/runs.js';

const recordings = readRecordings();
const runs = bundledScenarios().flatMap(scenario => runsOf(scenario));

/** The run as the lesson has it, with its --set and its clock, and not the twin that Ansible was given. */
function simulate(setup) {
	try {
		const timeline = openTimeline(setup);
		timeline.finish();
		return {
			exitCode: timeline.ending.exitCode,
			message: timeline.ending.stop?.error?.message ?? '',
			report: JSON.parse([...runAsJson(timeline)].join('')),
		};
	} catch (error) {
		expect(error).toBeInstanceOf(InputError);
		return {exitCode: error.exitCode, message: error.message};
	}
}

test('each run has a recording, and no other is kept (npm run record-lessons)', () => {
	expect([...recordings.keys()]).toEqual(runs.map(({name}) => name));
});

test.each(runs.map(run => [run.name, run]))(
	'%s is what ansible-playbook does',
	(name, {setup, trial}) => {
		expect(differenceBetween(trial, recordings.get(name), simulate(setup))).toBeUndefined();
	},
);
