//! Trains the ranker's shipped weights, or measures the method. `VAZHE_DATA` names the real data.
//!
//!     cargo run --release --example ranker
//!     cargo run --release --example ranker transfer folds review ablation

use std::error::Error;
use std::path::Path;

use vazhe::{Event, Monitor, training};

fn main() -> Result<(), Box<dyn Error>> {
    let data = std::env::var_os("VAZHE_DATA").ok_or("set VAZHE_DATA to the folder of real data")?;
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (data, labels) = (Path::new(&data), project.join("training/labels"));
    let monitor = Monitor::default().on_event(|event| {
        if let Event::Note(note) = event {
            println!("{note}");
        }
    });
    let experiments: Vec<String> = std::env::args().skip(1).collect();
    if experiments.is_empty() {
        std::fs::write(project.join("src/links/ranker/weights.bin"), training::weights(data, &labels, &monitor)?)?;
    } else {
        training::experiments(&experiments, data, &labels, &monitor)?;
    }
    Ok(())
}
