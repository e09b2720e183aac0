import {beforeAll, describe, expect, test} from 'vitest';
import {budgetAt} from '../../source/timeline/step-counts.js';
import {openScenario} from '../../source/session/lesson/open.js';
import {sceneOf} from '../../source/ui/display.js';
import {layOutScreen} from '../../source/ui/layout.js';
import {regionsOf} from '../../source/ui/regions.js';
import {finishWork} from '../../source/ui/render-frame.js';
import {lineText} from '../../source/ui/text/line.js';
import {bundledScenarios} from '../../tools/course/runs.js';
import {displayOf, legendOf, press} from '../helpers/screen.js';
import {captionOf} from './helpers.js';

const sizes = ['80x24', '90x28', '100x30', '160x45'];
const glyphs = {
	pending: '·',
	'in-service': '●',
	drained: '○',
	stranded: '▲',
	failed: '×',
	unreachable: '?',
};
const flowed = text => text.replaceAll(/[\s▌]+/g, ' ').trim();

/** The text of each part of the screen, as far as that part has room for it. */
function partsOf(session, display) {
	const scene = sceneOf(finishWork(session), display);
	const {body, status, caption} = layOutScreen(scene, display);
	const regions = regionsOf(scene, display);
	const between = (top, bottom) =>
		regions
			.filter(({y}) => y >= top && y < bottom)
			.flatMap(({lines, height}) => lines.slice(0, height).map(line => lineText(line)))
			.join('\n');
	return {
		header: between(0, body.y),
		body: between(body.y, status.y),
		status: between(status.y, caption.y),
		caption: between(caption.y, caption.y + caption.height),
	};
}

/** What the beat points at, by its keys or in its words, that is not on screen. */
function* missingSights(session, {header, body, status, caption}) {
	const {guide, timeline, view, lesson} = session;
	const words = captionOf(session).join(' ');
	if (!flowed(caption).includes(flowed(words))) {
		yield 'the whole caption';
	}

	const named = timeline.fleet
		.map(({name}) => name)
		.filter(name => view === 'hosts' && words.includes(name));
	const isPointed = view === 'hosts' || lesson.stops[lesson.index].beat.highlight;
	yield* [...((isPointed && guide.hosts) || []), ...named].filter(name => !body.includes(name));
	if (guide.source) {
		const {file, from, to} = guide.source;
		const lines = timeline.project
			.filesRead()
			.find(({name}) => name === file)
			.text.split('\n');
		// A long line may be wrapped, so only its start is looked for.
		yield* lines
			.slice(from - 1, to)
			.map(line => line.trim().slice(0, 16))
			.filter(start => !body.includes(start));
	}

	const all = [header, body, status].join('\n');
	const sights = [
		[/\bmeter\b/, /budget/i.test(all)],
		[/\bgauge\b/, /serving/.test(status)],
		[/\blanes?\b|\btimeline\b|staircase/, view === 'timeline'],
		[/top right/, /exit \d+ *$/m.test(header)],
		[/task list|the list beside/, /Tasks/.test(body)],
	];
	yield* sights
		.filter(([mention, isShown]) => mention.test(words) && !isShown)
		.map(([{source}]) => source);
}

/** Where a part of the screen is not of the moment that the caption's claims were tested at. */
function* disagreements({lesson, view}, {header, body, status}) {
	const {timeline, position} = lesson.stops[lesson.index];
	const moment = timeline.at(position);
	const differs = (label, shown, wanted) =>
		JSON.stringify(shown) === JSON.stringify(wanted)
			? []
			: [`${label}: ${JSON.stringify([shown, wanted])}`];
	const sorted = counts =>
		Object.entries(counts)
			.filter(([, size]) => size > 0)
			.sort();
	yield* differs('legend', sorted(legendOf(status)), sorted(moment.counts));

	const {batch} = moment;
	const place =
		batch && timeline.pairs.isRollout(batch.play.play)
			? `batch ${batch.number + 1} of ${batch.play.batches.length}`
			: undefined;
	yield* differs('batch', /batch \d+ of \d+/.exec(header)?.[0], place);
	yield* differs(
		'exit',
		/exit (\d+)/.exec(header)?.[1],
		moment.isEnd ? String(timeline.ending.exitCode) : undefined,
	);

	const [level] = moment.levels();
	const [, serving, total] = /(?:serving|OUTAGE)\D*(\d+) of (\d+)/.exec(status) ?? [];
	if (level) {
		const {least, service} = level;
		// The fleet's own gauge shows failed hosts apart.
		const wanted = /\d \+\d/.test(status) ? least - moment.gauge.failedServing : least;
		yield* differs('gauge', [Number(serving), Number(total)], [wanted, service.hosts.length]);
		yield* differs('outage', status.includes('OUTAGE'), least < service.defaultNeed);
	}

	if (view === 'hosts') {
		const isDrawn = host => body.includes(`${glyphs[moment.stateOf(host)]} ${host.name}`);
		yield* timeline.fleet.filter(host => !isDrawn(host)).map(({name}) => `the tile of ${name}`);
		const settings = header + body.split('\n')[0];
		const claimsSerial = /(?<!no |play \d: )serial /.test(settings);
		yield* batch && !batch.play.serial && claimsSerial ? ['serial, in a play with none'] : [];
		const hasBudget = budgetAt(moment) && timeline.ending.stop?.rule !== 'fatal';
		yield* hasBudget && !/budget/i.test(header + body + status) ? ['no budget meter'] : [];
	}
}

describe.each(
	bundledScenarios()
		.filter(({beats}) => beats.length > 0)
		.map(scenario => [scenario.name, scenario]),
)('%s', (_, scenario) => {
	let opened;
	beforeAll(() => {
		opened = openScenario(scenario);
	});

	test('at every beat and size, shows what it points at, and all of one moment', () => {
		const faults = [];
		let session = opened;
		for (const index of scenario.beats.keys()) {
			expect(session.lesson.index).toBe(index);
			for (const size of sizes) {
				const parts = partsOf(session, displayOf(size));
				const found = [...missingSights(session, parts), ...disagreements(session, parts)];
				faults.push(...found.map(fault => `beat ${index + 1} at ${size}: ${fault}`));
			}

			session = press(session, 'PageDown');
		}

		expect(faults).toEqual([]);
	});

	test('frames no host beside an answer that names others', () => {
		const strays = opened.lesson.stops
			.filter(({reading, beat}) => reading?.length > 0 && !beat.choices)
			.flatMap(({hosts = [], reading}) => [...hosts].filter(name => !reading.includes(name)));
		expect(strays).toEqual([]);
	});

	test('leaves no frame of an earlier beat under a question', () => {
		const framed = opened.lesson.stops.filter(
			({beat, hosts}) => beat.kind === 'question' && !beat.highlight && hosts !== undefined,
		);
		expect(framed).toHaveLength(0);
	});
});
