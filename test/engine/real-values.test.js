import {expect, test} from 'vitest';
import {openTimeline} from '../../source/timeline/timeline.js';
import {generate} from '../../tools/conformance/generator/generate.js';
import {withRealValues} from '../../tools/conformance/real-values.js';
import {setupOf} from '../helpers/fixtures.js';

const seeds = Array.from({length: 40}, (_, seed) => seed);

async function simulationOf({files, args}) {
	const {source} = openTimeline(await setupOf(args, files));
	return source;
}

function shown(simulation) {
	const {exitCode} = simulation.finish();
	const steps = simulation.steps.map(({name, hosts, outcomes}) =>
		[name, ...hosts.map((host, index) => `${host.name} ${outcomes[index].status}`)].join(', '),
	);
	return {exitCode, steps};
}

const guessesIn = ({steps}) =>
	steps
		.flatMap(({outcomes}) => outcomes.flatMap(({assumptions = []}) => assumptions))
		.filter(({unknown}) => unknown.cause === 'result');

test.each(seeds)('some real values give exactly the run of seed %i', async seed => {
	const invocation = generate(seed, undefined, true);
	const guessed = await simulationOf(invocation);
	const real = await simulationOf(await withRealValues(invocation));
	expect(shown(real)).toEqual(shown(guessed));
	expect(guessesIn(real)).toEqual([]);
});

test.each(seeds.slice(0, seeds.length / 4))(
	'and that of seed %i with its last guess turned over',
	async seed => {
		const invocation = generate(seed, undefined, true);
		const usual = await simulationOf(invocation);
		usual.finish();
		const {at, assumed} = guessesIn(usual).findLast(({kind}) => kind === 'when') ?? {};
		const answer = at ? ['--assume', `${at.file.name}:${at.line}=${!assumed}`] : [];
		const turned = {...invocation, args: [...invocation.args, ...answer]};
		const guessed = await simulationOf(turned);
		const {args} = await withRealValues(turned);
		const real = await simulationOf({
			...invocation,
			args: args.filter(word => !answer.includes(word)),
		});
		const expected = shown(guessed);
		const isImpossible = guessed.warnings.some(({message}) => message.includes('goes against'));
		expect(isImpossible ? expected : shown(real)).toEqual(expected);
	},
);

test.each(seeds.slice(0, seeds.length / 10))(
	'guesses are the same in a run of seed %i that is resumed, and on hosts that share results',
	async seed => {
		const {files, args} = generate(seed, undefined, true);
		// Checkpoints are taken only in a run of some size.
		const fleet = files['hosts.ini'].replace('[web]\n', '[web]\nx[01:90]\n');
		const setup = await setupOf(args, {...files, 'hosts.ini': fleet});
		const {project, source: faulty} = openTimeline(setup);
		const healthy = openTimeline({...setup, faults: []}, project).source;
		const expected = {faulty: shown(faulty), healthy: shown(healthy)};
		expect(shown(healthy.withFaults(setup.faults))).toEqual(expected.faulty);
		expect(shown(faulty.withFaults([]))).toEqual(expected.healthy);
		const real = await withRealValues({files: {...files, 'hosts.ini': fleet}, args});
		expect(shown(await simulationOf(real))).toEqual(expected.faulty);
	},
);
