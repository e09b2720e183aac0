import type {FromWorker, ToWorker} from '../messages.js';

/** In seconds. The worker pauses for messages many times a second, unless it hangs. */
const [silenceToShow, silenceToEnd] = [2, 8];

export type WorkerWatcher = {
	onMessage(message: FromWorker): void;
	onStatus(text: string): void;
	/** The worker is gone, and `start` makes another. */
	onEnded(reason: string): void;
};

/** The worker that holds the session. One that stops answering is ended, and the tab lives on. */
export class GuardedWorker {
	private readonly url: string;
	private worker?: Worker;
	private silence = 0;

	constructor(
		code: string,
		private readonly watcher: WorkerWatcher,
	) {
		this.url = URL.createObjectURL(new Blob([code], {type: 'text/javascript'}));
		setInterval(() => {
			this.listen();
		}, 1000);
	}

	start(message: ToWorker & {kind: 'start'}): void {
		this.worker = new Worker(this.url);
		this.silence = 0;
		this.worker.addEventListener('message', ({data}: MessageEvent<FromWorker>) => {
			if (this.silence >= silenceToShow) {
				this.watcher.onStatus('');
			}

			this.silence = 0;
			this.watcher.onMessage(data);
		});
		this.worker.addEventListener('error', ({message}) => {
			this.end(`rollscope itself failed: ${message}`);
		});
		this.send(message);
	}

	send(message: ToWorker): void {
		this.worker?.postMessage(message);
	}

	private listen(): void {
		if (!this.worker) {
			return;
		}

		this.send({kind: 'ping'});
		if (++this.silence > silenceToEnd) {
			this.end('That took too long, and was stopped. A regular expression may never finish.');
		} else if (this.silence === silenceToShow) {
			this.watcher.onStatus('Working…');
		}
	}

	private end(reason: string): void {
		this.worker?.terminate();
		this.worker = undefined;
		this.watcher.onEnded(reason);
	}
}
