import {execFileSync} from 'node:child_process';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {spawn} from '@lydell/node-pty';
import {byEffort} from './effort.js';
import type {Row} from './row.js';
import {binary, execute, fleet, median, onFleet, percentile, sideBySide} from './timing.js';

const endOfFrame = '\u001B[?2026l';

/** One after the other, since each is timed. */
async function series<Item>(
	items: readonly Item[],
	measure: (item: Item) => Promise<number>,
): Promise<number[]> {
	const results = [];
	for (const item of items) {
		// eslint-disable-next-line no-await-in-loop -- They must not overlap.
		results.push(await measure(item));
	}

	return results;
}

/** The screen on the benchmark fleet, in a pseudo-terminal of 120x40. Times are milliseconds to the last byte of a frame. */
function openScreen(hosts: number) {
	const started = performance.now();
	const child = spawn(process.execPath, [binary, ...onFleet(hosts)], {
		cols: 120,
		rows: 40,
		cwd: fleet,
		env: {TERM: 'xterm-256color', NO_MOTION: '1'},
	});
	const nextFrame = async (since: number) =>
		new Promise<number>((resolve, reject) => {
			let tail = '';
			const timer = setTimeout(() => {
				reject(new Error(`The screen drew no frame. It last wrote: ${JSON.stringify(tail)}`));
			}, 30_000);
			const listener = child.onData(data => {
				tail = (tail + data).slice(-400);
				if (tail.endsWith(endOfFrame)) {
					clearTimeout(timer);
					listener.dispose();
					resolve(performance.now() - since);
				}
			});
		});
	return {
		firstFrame: nextFrame(started),
		async press(key: string) {
			const frame = nextFrame(performance.now());
			child.write(key);
			return frame;
		},
		residentSize: () =>
			Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)], {encoding: 'utf8'})) *
			1024,
		close() {
			child.kill('SIGKILL');
		},
	};
}

type Screen = ReturnType<typeof openScreen>;

async function withScreen<Result>(
	hosts: number,
	use: (screen: Screen) => Promise<Result>,
): Promise<Result> {
	const screen = openScreen(hosts);
	try {
		await screen.firstFrame;
		return await use(screen);
	} finally {
		screen.close();
	}
}

/** Every step of the run but the last few, from the first frame on, at the pace of a key held down. */
const stepTimes = async (screen: Screen) =>
	series([...'n'.repeat(byEffort({smoke: 5, usual: 300}))], async key => {
		await sleep(30);
		return screen.press(key);
	});

/** A failure and a lost connection, early and late in each of eight batches. Each is undone before the next. */
async function injectionTimes(screen: Screen): Promise<number[]> {
	const keys = [...`bb${'nnnnfzuznnnnnnnnnnnnnnnnfzuzb'.repeat(byEffort({smoke: 1, usual: 8}))}`];
	const times = await series(keys, async key => {
		await sleep('fu'.includes(key) ? 200 : 0);
		return screen.press(key);
	});
	return times.filter((_, index) => 'fu'.includes(keys[index]!));
}

const hundredsOfKeys = byEffort({smoke: 2, usual: 30, full: 100});

/** The most bytes that the process holds in the last fifth of many keys, and in the first. */
async function memoryGrowth(screen: Screen): Promise<[number, number]> {
	const hundredKeys = [
		...`${'n'.repeat(20)}fnnnpppz${'p'.repeat(20)}${'l'.repeat(10)}${'h'.repeat(10)}2345\r\r1??b${'n'.repeat(10)}${'p'.repeat(10)}Bb`,
	];
	await screen.press('b');
	const sizes = await series(
		Array.from({length: hundredsOfKeys}, (_, round) => round),
		async round => {
			await series(
				(hundredsOfKeys - round) % 10 === 1 ? [...hundredKeys, 'g', 'b'] : hundredKeys,
				screen.press,
			);
			return screen.residentSize();
		},
	);
	const fifth = Math.ceil(sizes.length / 5);
	return [Math.max(...sizes.slice(-fifth)), Math.max(...sizes.slice(0, fifth))];
}

export async function firstFrameSeconds(): Promise<number> {
	return (
		median(
			await series(
				Array.from({length: byEffort({smoke: 1, usual: 15})}, () => 12),
				async hosts => withScreen(hosts, async screen => screen.firstFrame),
			),
		) / 1000
	);
}

/** Times are ratios to a bare `node -e 0` in the same run. */
export async function* measureScreen(): AsyncGenerator<Row> {
	const {node} = sideBySide(21, {node: () => execute(process.execPath, ['-e', '0'])});
	const hosts = byEffort({smoke: 100, usual: 10_000});
	const where = `on screen at ${hosts.toLocaleString('en')} hosts`;
	const slowest = async (times: (screen: Screen) => Promise<number[]>) =>
		percentile(await withScreen(hosts, times), 0.95) / 1000;
	yield {
		measure: `a step ${where}, 95th percentile / \`node -e 0\``,
		seconds: [await slowest(stepTimes), node],
		target: 0.55,
	};
	yield {
		measure: `an injection ${where}, 95th percentile / \`node -e 0\``,
		seconds: [await slowest(injectionTimes), node],
		target: 3.5,
	};
	const keys = (hundredsOfKeys * 100).toLocaleString('en');
	yield {
		measure: `the screen's memory at the end of ${keys} keys / at their start`,
		bytes: await withScreen(hosts, memoryGrowth),
		target: 1.15,
	};
}
