import {isDeepStrictEqual} from '../base/platform.js';
import type {Setup} from '../setup/setup.js';
import {cached} from '../base/cached.js';
import type {Scenario} from './scenario.js';

/** The scenario with a change made to every one of its runs, as flags make. */
export function alterScenario(scenario: Scenario, change: (setup: Setup) => Setup): Scenario {
	const changed = new Map<Setup, Setup>();
	const alter = (setup: Setup) => cached(changed, setup, () => change(setup));
	if (isDeepStrictEqual(alter(scenario.setup), scenario.setup)) {
		return scenario;
	}

	const {setup, beats, challenge} = scenario;
	return {
		...scenario,
		isAltered: true,
		setup: alter(setup),
		beats: beats.map(beat => ({
			...beat,
			setup: alter(beat.setup),
			comparedWith: beat.comparedWith && alter(beat.comparedWith),
		})),
		challenge: challenge && {
			...challenge,
			solution: {...challenge.solution, setup: alter(challenge.solution.setup)},
		},
	};
}
