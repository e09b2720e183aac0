import fc from 'fast-check';
import {expect, test} from 'vitest';
import {layOutGrid} from '../../source/ui/grid/layout.js';
import {fit, lineText, widthOf} from '../../source/ui/text/line.js';
import {meter} from '../../source/ui/text/meter.js';
import {wrap} from '../../source/ui/text/wrap.js';

const sizes = fc.oneof(
	fc.array(fc.integer({min: 1, max: 12}), {minLength: 1, maxLength: 12}),
	fc.array(fc.integer({min: 1, max: 10_000}), {minLength: 1, maxLength: 30}),
	fc
		.tuple(fc.integer({min: 1, max: 3000}), fc.integer({min: 1, max: 4}))
		.map(([groups, size]) => Array.from({length: groups}, () => size)),
);

test('the grid shows every host once, in order, within its room', () => {
	const rooms = fc.record({
		width: fc.integer({min: 20, max: 200}),
		height: fc.integer({min: 1, max: 50}),
	});
	fc.assert(
		fc.property(sizes, fc.integer({min: 1, max: 28}), rooms, (groups, nameWidth, room) => {
			const {cell, rows, height} = layOutGrid(
				{sizes: groups, nameWidth, labelWidths: [12, 6]},
				room,
				0,
			);
			const runs = rows.flatMap(row => row.runs);
			expect(height).toBeLessThanOrEqual(room.height);
			expect([...runs.map(({start}) => start), groups.reduce((sum, size) => sum + size)]).toEqual([
				0,
				...runs.map(({end}) => end),
			]);
			expect(
				Math.max(
					...runs.map(({x, start, end}) => x + Math.ceil((end - start) / cell.hosts) * cell.width),
				),
			).toBeLessThanOrEqual(room.width);
		}),
		{seed: 4, numRuns: 400},
	);
});

test.each([
	[[3, 3, 3, 3], 'tile', 1],
	[Array.from({length: 10}, () => 10), 'name', 1],
	[[500, 500], 'glyph', 1],
	[[50_000, 50_000], 'glyph', 80],
])('batches of %j get a %s for every %i', (groups, kind, hosts) => {
	expect(
		layOutGrid({sizes: groups, nameWidth: 3, labelWidths: [10, 4]}, {width: 70, height: 21}, 0)
			.cell,
	).toMatchObject({kind, hosts});
});

const lines = fc.array(
	fc
		.string({unit: fc.constantFrom('a', 'bc', ' ', '語', 'e\u0301', '🚀', '●'), maxLength: 30})
		.map(text => ({text})),
	{maxLength: 4},
);

test('fit gives exactly the width, and wrap loses no character', () => {
	fc.assert(
		fc.property(lines, fc.integer({min: 4, max: 40}), (line, width) => {
			const wrapped = wrap(line, width, 2);
			expect(widthOf(fit(line, width))).toBe(width);
			expect(wrapped.filter(row => widthOf(row) > width)).toEqual([]);
			expect(
				wrapped
					.map(row => lineText(row))
					.join('')
					.replaceAll(' ', ''),
			).toBe(lineText(line).replaceAll(' ', ''));
		}),
		{seed: 4, numRuns: 300},
	);
});

test('a meter is neither full nor empty unless that is so', () => {
	const bar = value => lineText(meter([{value, tone: 'in-service'}], 10_000, 5));
	expect([0, 1, 9999, 10_000].map(value => bar(value))).toEqual([
		'□□□□□',
		'■□□□□',
		'■■■■□',
		'■■■■■',
	]);
});
