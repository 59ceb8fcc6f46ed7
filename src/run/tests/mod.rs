mod pictures;
mod replaying;
