import {execFileSync} from 'node:child_process';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {spawn} from '@lydell/node-pty';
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
			Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)], {encoding: 'utf8'})),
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
	series([...'n'.repeat(300)], async key => {
		await sleep(30);
		return screen.press(key);
	});

/** A failure and a lost connection, early and late in each of eight batches. Each is undone before the next. */
async function injectionTimes(screen: Screen): Promise<number[]> {
	const keys = [...`bb${'nnnnfzuznnnnnnnnnnnnnnnnfzuzb'.repeat(8)}`];
	const times = await series(keys, async key => {
		await sleep('fu'.includes(key) ? 200 : 0);
		return screen.press(key);
	});
	return times.filter((_, index) => 'fu'.includes(keys[index]!));
}

/** The most that the process holds in the last 2,000 of 10,000 keys, against the most in the first 2,000. */
async function memoryGrowth(screen: Screen): Promise<number> {
	const hundredKeys = [
		...`${'n'.repeat(20)}fnnnpppz${'p'.repeat(20)}${'l'.repeat(10)}${'h'.repeat(10)}2345\r\r1??b${'n'.repeat(10)}${'p'.repeat(10)}Bb`,
	];
	await screen.press('b');
	const sizes = await series(
		Array.from({length: 100}, (_, round) => round),
		async round => {
			await series(round % 10 === 9 ? [...hundredKeys, 'g', 'b'] : hundredKeys, screen.press);
			return screen.residentSize();
		},
	);
	return Math.max(...sizes.slice(-20)) / Math.max(...sizes.slice(0, 20));
}

export async function firstFrameSeconds(): Promise<number> {
	return (
		median(
			await series(
				Array.from({length: 15}, () => 12),
				async hosts => withScreen(hosts, async screen => screen.firstFrame),
			),
		) / 1000
	);
}

/** Times are ratios to a bare `node -e 0` in the same run. */
export async function* measureScreen(): AsyncGenerator<Row> {
	const {node} = sideBySide(21, {node: () => execute(process.execPath, ['-e', '0'])});
	const slowest = async (times: (screen: Screen) => Promise<number[]>) =>
		percentile(await withScreen(10_000, times), 0.95) / 1000 / node;
	yield {
		measure: 'a step on screen at 10,000 hosts, 95th percentile / `node -e 0`',
		ratio: await slowest(stepTimes),
		target: 0.55,
	};
	yield {
		measure: 'an injection on screen at 10,000 hosts, 95th percentile / `node -e 0`',
		ratio: await slowest(injectionTimes),
		target: 3.5,
	};
	yield {
		measure: "the screen's memory at the end of 10,000 keys / at their start",
		ratio: await withScreen(10_000, memoryGrowth),
		target: 1.15,
	};
}
