import {readFileSync} from 'node:fs';
import path from 'node:path';
import xterm from '@xterm/headless';
import {GifReader} from 'omggif';
import {capture} from '../../source/commands/capture.js';
import {temporaryProject} from '../helpers/cli.js';
import {defaultArguments, fatalRollout} from '../helpers/screen.js';

export const failingRun = [...defaultArguments, '--fail', 'h03@Health check'];

/** Runs `record` in this process. `read` and `text` give a file of the folder that it ran in. */
export async function record(args, {files = fatalRollout, folder = temporaryProject(files)} = {}) {
	const read = name => readFileSync(path.join(folder, name));
	return {
		...(await capture(['record', ...args], {folder})),
		folder,
		read,
		text: name => read(name).toString(),
	};
}

/** Plays a cast in a terminal emulator. Each screen has its text, and the seconds from and for which it shows. */
export async function playCast(text) {
	const [header, ...events] = text
		.trimEnd()
		.split('\n')
		.map(line => JSON.parse(line));
	const terminal = new xterm.Terminal({
		cols: header.width,
		rows: header.height,
		allowProposedApi: true,
	});
	const outputs = events.filter(([, kind]) => kind === 'o');
	const screens = [];
	for (const [index, [start, , data]] of outputs.slice(0, -1).entries()) {
		// eslint-disable-next-line no-await-in-loop -- Each screen follows from the last.
		await new Promise(resolve => {
			terminal.write(data, resolve);
		});
		const lines = Array.from({length: terminal.buffer.active.length}, (_, row) =>
			terminal.buffer.active.getLine(row).translateToString(true).trimEnd(),
		);
		screens.push({text: lines.join('\n'), start, seconds: outputs[index + 1][0] - start});
	}

	return {
		header,
		screens,
		seconds: outputs.at(-1)[0],
		markers: events.filter(([, kind]) => kind === 'm').map(event => event[2]),
	};
}

export const castOf = async (args, options) => {
	const {text, stderr, exitCode} = await record([...args, '-o', 'a.cast'], options);
	if (exitCode !== 0) {
		throw new Error(stderr);
	}

	return playCast(text('a.cast'));
};

/** A GIF as it looks at its end. */
export function decodeGif(bytes) {
	const reader = new GifReader(bytes);
	const {width, height} = reader;
	const pixels = new Uint8Array(width * height * 4);
	const delays = Array.from({length: reader.numFrames()}, (_, frame) => {
		reader.decodeAndBlitFrameRGBA(frame, pixels);
		return reader.frameInfo(frame).delay;
	});
	const colourAt = (x, y) =>
		[...pixels.subarray((y * width + x) * 4, (y * width + x + 1) * 4)].join(',');
	return {
		width,
		height,
		pixels,
		delays,
		colourAt,
		loops: reader.loopCount() === 0,
	};
}

/** The texts that an SVG shows at a share of its length. */
export function svgTextsAt(svg, share) {
	return [...svg.matchAll(/^<g.*$/gm)]
		.flatMap(([group]) => {
			const [, values = 'visible', times = '0'] =
				/values="(.*?)" keyTimes="(.*?)"/.exec(group) ?? [];
			const isVisible =
				values.split(';')[times.split(';').findLastIndex(time => Number(time) <= share)] ===
				'visible';
			return isVisible
				? [...group.matchAll(/<text x="(\d+)" y="(\d+)".*?>(.*?)<\/text>/g)].map(
						([, x, y, text]) => `${x},${y} ${text}`,
					)
				: [];
		})
		.sort();
}

/** A text without its line breaks and frames, to look for a sentence in. */
export const flowed = text => text.replaceAll(/[\s│`]+/g, ' ');
