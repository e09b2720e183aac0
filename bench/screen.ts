import {execFileSync, spawnSync} from 'node:child_process';
import path from 'node:path';
import process from 'node:process';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {spawn} from '@lydell/node-pty';

/** A measure is met when its ratio is at most its target. */
export type Row = {readonly measure: string; readonly ratio: number; readonly target: number};

const fleet = fileURLToPath(new URL('fleet', import.meta.url));
const endOfFrame = '\u001B[?2026l';

const percentile = (times: readonly number[], share: number) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]!;

/** One after the other, since each is timed. */
async function series<Item>(items: readonly Item[], measure: (item: Item) => Promise<number>): Promise<number[]> {
	const results = [];
	for (const item of items) {
		// eslint-disable-next-line no-await-in-loop -- They must not overlap.
		results.push(await measure(item));
	}

	return results;
}

function bareNode(): number {
	return percentile(Array.from({length: 21}, () => {
		const start = performance.now();
		spawnSync(process.execPath, ['-e', '0']);
		return performance.now() - start;
	}), 0.5);
}

/** The screen on the benchmark fleet, in a pseudo-terminal of 120x40. Times are milliseconds to the last byte of a frame. */
function openScreen(cli: string, hosts: number) {
	const started = performance.now();
	const child = spawn(process.execPath, [cli, 'site.yml', '-i', `hosts-${hosts}.ini`], {
		cols: 120, rows: 40, cwd: fleet, env: {TERM: 'xterm-256color'},
	});
	const nextFrame = async (since: number) => new Promise<number>((resolve, reject) => {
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
		residentSize: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)], {encoding: 'utf8'})),
		close() {
			child.kill('SIGKILL');
		},
	};
}

type Screen = ReturnType<typeof openScreen>;

async function withScreen<Result>(cli: string, hosts: number, use: (screen: Screen) => Promise<Result>): Promise<Result> {
	const screen = openScreen(cli, hosts);
	try {
		await screen.firstFrame;
		return await use(screen);
	} finally {
		screen.close();
	}
}

/** Every step of the run but the last few, from the first frame on, at the pace of a key held down. */
const stepTimes = async (screen: Screen) => series([...'n'.repeat(300)], async key => {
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
	const hundredKeys = [...`${'n'.repeat(20)}fnnnpppz${'p'.repeat(20)}${'l'.repeat(10)}${'h'.repeat(10)}2345\r\r1??b${'n'.repeat(10)}${'p'.repeat(10)}Bb`];
	await screen.press('b');
	const sizes = await series(Array.from({length: 100}, (_, round) => round), async round => {
		await series(round % 10 === 9 ? [...hundredKeys, 'g', 'b'] : hundredKeys, screen.press);
		return screen.residentSize();
	});
	return Math.max(...sizes.slice(-20)) / Math.max(...sizes.slice(0, 20));
}

/** Times are ratios to a bare `node -e 0` in the same run. */
export async function measureScreen(cli = 'dist/cli.js'): Promise<Row[]> {
	const binary = path.resolve(cli);
	const node = bareNode();
	const firstFrames = await series(Array.from({length: 7}, () => 12), async hosts => withScreen(binary, hosts, async screen => screen.firstFrame));
	return [
		{measure: 'screen: key to frame, 10,000 hosts, 95th percentile / bare node', ratio: percentile(await withScreen(binary, 10_000, stepTimes), 0.95) / node, target: 0.55},
		{measure: 'screen: injection to frame, 10,000 hosts, 95th percentile / bare node', ratio: percentile(await withScreen(binary, 10_000, injectionTimes), 0.95) / node, target: 3.5},
		// `ansible-playbook --list-tasks` takes 19 times a bare Node, and the target is half of that.
		{measure: 'screen: first frame, 12 hosts / bare node', ratio: percentile(firstFrames, 0.5) / node, target: 9.5},
		{measure: 'screen: memory at the end of 10,000 keys / at their start', ratio: await withScreen(binary, 10_000, memoryGrowth), target: 1.15},
	];
}
