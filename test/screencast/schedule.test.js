import {expect, test} from 'vitest';
import {schedule} from '../../source/screencast/shot-timing.js';

test('a long script keeps to its frames, with its length, its pauses and its markers', () => {
	const shots = Array.from({length: 3000}, (_, step) => ({
		place: {step},
		milliseconds: step === 1234 ? 8000 : 50,
		marker: step % 100 === 1 ? `batch at ${step}` : undefined,
	}));
	const play = mostFrames => [...schedule({mostFrames, shots: () => shots}, {speed: 1})];
	const [all, fewer] = [play(undefined), play(450)];
	expect(all).toHaveLength(3000);
	expect(fewer.length).toBeLessThanOrEqual(450);
	expect(fewer.length).toBeGreaterThan(300);
	expect(Math.abs(fewer.at(-1).end - all.at(-1).end)).toBeLessThan(500);
	expect(fewer.map(({shot}) => shot.place.step)).toEqual(expect.arrayContaining([1234, 2999]));
	expect(fewer.flatMap(({markers}) => markers)).toHaveLength(30);
});
